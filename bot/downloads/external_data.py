"""Which of a model's neighbours hold its weights."""

import itertools
import mmap
import re
from pathlib import Path

_MAX_MENTIONS = 100_000
_MENTION = re.compile(rb"\x08location\x12([\x01-\x7f])")


def conventional_names(model_name: str) -> list[str]:
    """What exporters call the data file, for hosts that list no folders."""
    stem = model_name.rpartition(".")[0]
    names = [f"{model_name}.data", f"{model_name}_data", f"{stem}.data", f"{stem}.bin"]
    parts = [f"{model_name}_data_{number}" for number in range(1, 10)]
    return [*names, *parts, f"{stem}.weight", "weights.pb", "weights.bin"]


def mentioned_names(model: Path) -> set[str]:
    """The strings that follow the word `location`: a search, since only the sandbox parses models.

    They only choose among names that the host lists or that are conventional.
    """
    if not model.stat().st_size:
        return set()
    with model.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        spans = [
            (match.end(), match.end() + match[1][0])
            for match in itertools.islice(_MENTION.finditer(content), _MAX_MENTIONS)
        ]
        names = {content[start:end].decode(errors="replace") for start, end in spans}
    return {name.removeprefix("./") for name in names}
