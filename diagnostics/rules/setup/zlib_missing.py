"""cuDNN 8 on Windows needs `zlibwapi.dll`, which neither it nor CUDA installs."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.report import Basis, Fix
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    onnx_error,
)

NO_ZLIB = Signature(
    r"(?:locate|load|find|depends on|missing)(?: library)? \W?zlibwapi",
    r"zlibwapi(?:\.dll)?\W? (?:is |was )?(?:missing|not found)",
)


# cuDNN 8 loads zlib at the first convolution, and stops the process if it cannot.
_CRASH_IN_CUDNN = Signature(
    r"exception[^\n]{0,60}\(cudnn(?:_cnn_infer)?64_8\.dll\)", r"cudnn(?:_cnn_infer)?64_8\.dll crash"
)


@rule(
    Cause.CUDA_LIBRARY_MISSING,
    supersedes=[*ON_THE_CPU, "cudnn-not-found", "cuda-provider-not-loaded"],
)
def check(facts: Facts) -> Iterator[Verdict]:
    certain = onnx_error(facts, NO_ZLIB)
    if not (error := certain or onnx_error(facts, _CRASH_IN_CUDNN)):
        return
    yield Verdict(
        title="cuDNN cannot find `zlibwapi.dll`",
        explanation="On Windows, cuDNN 8.3 to 8.9.3 depend on zlib, which is a separate download.",
        evidence=[error],
        basis=Basis.CERTAIN if certain else Basis.LIKELY,
        fixes=[
            Fix("Upgrade to cuDNN 8.9.7 for the same CUDA version, which has zlib built in."),
            Fix(
                "Put the 64-bit `zlibwapi.dll` into the folder with cuDNN's DLLs, which must be on "
                "`PATH`. CUDA builds of PyTorch up to 2.3 have a copy in `torch\\lib`."
            ),
        ],
    )
