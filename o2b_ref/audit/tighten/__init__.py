"""The search for the best value of a constant. It only chooses the values; each gets an ordinary verdict."""
