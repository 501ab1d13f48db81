"""A node depends on its own output."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

_CYCLE = Signature(
    r"the graph is not acyclic",
    r"Graph is not a DAG",
    r"Some nodes are not included in the topological sort",
)


@rule(Cause.GRAPH_INVALID, supersedes=["invalid-model", "unsorted-nodes"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := facts.find(_CYCLE)) or not facts.about_onnx:
        return
    yield Verdict(
        title="The nodes of the graph cannot be put in order",
        explanation="A node reads a value that depends on its own output, or one that nothing "
        "makes. This happens when an inserted node writes the name that it reads.",
        evidence=[error],
        fixes=[
            Fix(
                "Break the cycle: give the output of each inserted node a new, unique name, and "
                "reconnect only the nodes that come after it. If a tool made the edit, go back to "
                "the model from before that step."
            )
        ],
    )
