"""Optional dependencies."""

from importlib.util import find_spec

from .errors import UsageError

EXTRAS = {
    "plot": ("matplotlib", "jinja2"),
    "parquet": ("pyarrow",),
    "cluster": ("distributed",),
    "gym": ("gymnasium",),
    "web": ("flask", "waitress"),
}


def require(extra: str, purpose: str) -> None:
    """Refuses to go on unless the extra is installed."""
    if missing := [module for module in EXTRAS[extra] if not find_spec(module)]:
        raise UsageError(
            f'{purpose} needs the {extra} extra: run pip install ".[{extra}]" in the twentyone'
            f" folder, or pip install {' '.join(missing)}"
        )
