"""The search for proofs and counterexamples. Nothing here is trusted: the kernel checks what it finds."""
