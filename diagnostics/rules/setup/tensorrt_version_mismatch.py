"""The TensorRT that was found is older than the one that the provider was built against."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.setup.tensorrt import install_tensorrt, needed_tensorrt, without_tensorrt
from diagnostics.rules.rule import Verdict, rule
from diagnostics.rules.setup._reading import (
    ON_THE_CPU,
    machine_of,
    onnx_error,
)

WRONG_VERSION = Signature(
    r"providers_tensorrt\.so: undefined symbol",
    r"libnv(?:infer|onnxparser)\w*\.so[.\d]*: undefined symbol",
    r"LoadLibrary failed with error 127[^\n]{0,300}providers_tensorrt",
    r"providers_tensorrt\.dll[^\n]{0,100}Error 127",
)


@rule(Cause.TENSORRT_LIBRARY_MISSING, supersedes=[*ON_THE_CPU, "tensorrt-not-found"])
def check(facts: Facts) -> Iterator[Verdict]:
    if not (error := onnx_error(facts, WRONG_VERSION)):
        return
    machine = machine_of(facts, error)
    version = needed_tensorrt(machine)
    built = f" It was built with TensorRT {version}." if version else ""
    yield Verdict(
        title=f"The installed TensorRT does not match {machine.runtime}",
        explanation=f"The provider found TensorRT, but not a function that it calls.{built}",
        evidence=[error],
        fixes=[install_tensorrt(machine, version), without_tensorrt(machine, facts.model_name)],
    )
