"""Plots of a training run. Importing one of these modules needs Matplotlib."""
