"""The opening of every edit that must know the type of each value."""

from diagnostics.fixes.repairs.repair import Job
from diagnostics.fixes.repairs.script import Edit

INFER = "ShapeInferencePass(check_type=False, strict_mode=False)(model)"


def inlined(job: Job, code: str, *passes: str, imports: tuple[str, ...] = ()) -> Edit:
    """An onnx-ir edit that also reaches what local functions hold.

    A function's values have no types until it is called, so its calls are inlined first.
    """
    if job.functions is not False:
        code, passes = f"InlinePass()(model)\n{code}", (*passes, "InlinePass")
    return Edit("onnx_ir", code, imports, passes)
