"""Running claims in child processes, with a cache, and reporting the results. The package is internal."""
