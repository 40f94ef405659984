"""The search for points: counterexamples, and models of a claim's assumptions."""
