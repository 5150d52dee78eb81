"""Prints pip constraints that pin what users install to its lower bound in pyproject.toml."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
extras = [needs for name, needs in project["optional-dependencies"].items() if name != "dev"]
for needs in (project["dependencies"], *extras):
    print(*(need.replace(">=", "==") for need in needs), sep="\n")
