"""Claims and certificates in Coq. Writing Coq text needs no Coq; only `running` does. The package is internal."""

__all__: list[str] = []
