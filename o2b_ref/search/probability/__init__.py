"""The search for proofs about means and probabilities. `prover` gives its order."""
