"""The engines that take PEGASOS steps faster than the general loop does, for linear and kernel models."""
