"""The export of a large model wrote each weight as a file beside a small `.onnx` file."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import literal, python
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule

_MANY_FILES = Signature(
    r"\b(?:many|hundreds|dozens|lots?|bunch|numerous) (?:of )?(?:\S+ ){0,2}files\b",
    r"(?:很多|许多|大量|一堆)[^\n]{0,8}文件",
)
_WEIGHTS = Signature(r"weight|\bbias|MatMul|parameter|权重|参数")
_EXPORTS = Signature(r"export|conver[ts]|导出|转")


@rule(Cause.MODEL_OVER_2GB)
def check(facts: Facts) -> Iterator[Verdict]:
    if not ((said := complaint(facts, _MANY_FILES, _EXPORTS)) and facts.says(_WEIGHTS)):
        return
    name = literal(facts.model_name)
    gather = python(f"""
        import onnx

        model = onnx.load({name})
        onnx.save(model, "gathered.onnx", save_as_external_data=True, location="gathered.onnx.data")
    """)
    yield Verdict(
        title="The model is over 2 GB, so its weights were written as separate files",
        explanation="One ONNX file holds at most 2 GB. The small `.onnx` file is the graph, and "
        "the other files are its external data: nothing is lost.",
        evidence=[said],
        fixes=[
            Fix(
                "Keep the files in the same folder as the model, or gather them into one external "
                "data file.",
                (gather,),
            )
        ],
        basis=Basis.LIKELY,
    )
