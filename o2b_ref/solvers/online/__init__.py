"""Online learning: one training loop, with an engine for each loss. PEGASOS is the case of the hinge loss."""
