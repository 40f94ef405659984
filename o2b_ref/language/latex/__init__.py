"""LaTeX and Unicode, translated into the core syntax before a claim is read. Core text is left exactly as it is."""
