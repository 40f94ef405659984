"""From a syntax tree to mathematics, as LaTeX and as MathML."""
