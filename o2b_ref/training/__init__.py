"""From files to models and predictions: the work behind `o2b train`, `o2b predict` and `o2b bound`."""
