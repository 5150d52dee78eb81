"""The threads, or the Dask cluster, that share a run."""

from .workers import ONE_THREAD, Progress, Workers, open_workers, round_range, spans
