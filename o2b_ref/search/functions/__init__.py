"""The search for proofs about functions, sets, norms and matrices. `strategy` is its entry point."""
