"""The threads, or the Dask cluster, that share a run."""

from .workers import Progress, Workers, open_workers, round_range, spans
