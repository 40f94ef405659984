"""The two promises to users of 0.1.0: what it stored still opens, and what its manual shows still works."""
