"""The rules for indicators, products, extrema over a range, witnesses and coordinates."""
