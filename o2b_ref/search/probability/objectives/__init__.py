"""Functions, sets and norms under means, as in stochastic optimisation. `strategy` is the entry point."""
