"""The language of formulas: parsing the core syntax and LaTeX, and printing and typesetting terms."""
