"""Claim files, the search for proofs and counterexamples, and reports. Internal: its stable face is `o2b`."""

__all__: list[str] = []
