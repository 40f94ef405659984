"""The best value of a constant. Each value gets an ordinary verdict; this package only chooses what to try."""
