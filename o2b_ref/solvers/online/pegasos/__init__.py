"""PEGASOS: the engines that take its steps, for linear and kernel models."""
