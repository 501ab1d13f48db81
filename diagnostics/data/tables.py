"""Reads the JSON tables of this folder, each on first use."""

import functools
import json
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@functools.cache
def table(name: str) -> Any:
    return json.loads((FOLDER / f"{name}.json").read_bytes())
