"""Online-to-batch conversion (Kakade and Tewari, 2008): a checked derivation and an exact reference."""
