"""What the probe is asked to do."""

from dataclasses import dataclass
from pathlib import Path

from diagnostics.facts.model import Shape


@dataclass(frozen=True)
class ProbePlan:
    path: Path
    release: str
    python: Path  # Of the environment that holds the release.
    provider: str
    seconds: float  # For each load and each run.
    tensors: tuple[Path, ...] = ()  # Files that may hold the reporter's inputs.
    shapes: tuple[Shape, ...] = ()  # Those in the reporter's error.
    float16: bool = False  # Look for overflow.
    compare_optimizer: bool = False  # Compare the outputs with the optimizer on and off.
