"""The threads, or the Dask cluster, that share a run."""

from .pools import open_workers
from .workers import ONE_THREAD, Progress, Workers, round_range, spans
