"""Self-contained Coq files that state claims and replay their certificates.

`statements` writes what a reader must believe. The rest is untrusted: `expressions`, `steps` and `replays` turn a
certificate into data for the checker in `checker/`, which each file carries and Coq proves sound.
"""

__all__: list[str] = []
