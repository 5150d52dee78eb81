"""From a log's chunks to checked rounds, on the plain path or through the kernels."""
