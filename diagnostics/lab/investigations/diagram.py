"""The few nodes around a fault, as a Mermaid flowchart."""

import re
from dataclasses import dataclass
from typing import Literal

from diagnostics.lab.investigations.result import Diagram
from diagnostics.quoting import printable
from diagnostics.redaction import redact

MOST_BOXES = 16
_MOST_ARROWS = 32
_LABEL_CHARS = 44
# Anything else could end a label, or be taken for HTML, Markdown, mathematics or an icon.
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9 ,./?=…-]")


@dataclass(frozen=True)
class Box:
    role: Literal["fault", "node", "value"]
    title: str  # An operator, or "input", "constant" or "output".
    name: str


@dataclass(frozen=True)
class Arrow:
    source: int
    target: int
    label: str  # The type and shape of the value.


@dataclass(frozen=True)
class Picture:
    boxes: tuple[Box, ...] = ()
    arrows: tuple[Arrow, ...] = ()


def draw(picture: Picture) -> Diagram:
    boxes = picture.boxes[:MOST_BOXES]
    lines = ["flowchart TD"]
    for number, box in enumerate(boxes):
        label = "<br>".join(filter(None, (f"<b>{_text(box.title)}</b>", _text(box.name))))
        shape = f'(["{label}"])' if box.role == "value" else f'["{label}"]'
        lines.append(f"    n{number}{shape}{':::fault' if box.role == 'fault' else ''}")
    for arrow in picture.arrows[:_MOST_ARROWS]:
        if {arrow.source, arrow.target} <= set(range(len(boxes))):
            label = f'|"{text}"|' if (text := _text(arrow.label)) else ""
            lines.append(f"    n{arrow.source} -->{label} n{arrow.target}")
    # Only the outline is coloured, so that it reads in GitHub's light and dark themes.
    lines.append("    classDef fault stroke:#d1242f,stroke-width:3px")
    return Diagram("\n".join(lines))


def _text(untrusted: str) -> str:
    text = printable(" ".join(redact(untrusted).split()))
    text = text.replace("$", "\uff04")  # Mermaid sets mathematics even between escaped ones.
    if len(text) > _LABEL_CHARS:
        text = "…" + text[1 - _LABEL_CHARS :]  # Exporters' names differ at the end.
    return _NOT_PLAIN.sub(lambda char: f"#{ord(char.group())};", text)
