"""Moves to a newer onnxruntime, in the reporter's own package manager."""

from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import pip_install, shell, snippet
from diagnostics.report import Fix, Step

_PYTHON_PACKAGE = Signature(r"\bonnxruntime[-_](?P<build>gpu|directml|openvino|qnn|training)\b")
_NPM_PACKAGE = Signature(r"\bonnxruntime-(?P<build>web|node|react-native)\b")
_NUGET_PACKAGE = Signature(r"\bMicrosoft\.ML\.OnnxRuntime\.(?P<build>Gpu|DirectML|QNN)\b")
_NUGET_BUILDS = {"gpu": ".Gpu", "directml": ".DirectML", "qnn": ".QNN"}
_TRITON = Signature(r"\btriton ?(?:server|inference|model)", r"onnx runtime error \d+:")
_TRANSFORMERS_JS = Signature(r"@xenova/transformers", r"\btransformers\.js\b")


def upgrade_runtime(facts: Facts, first: str | None = None) -> Fix:
    """To the series `first` or a later one; without it, to the newest release."""
    target = f"to {first} or later" if first else "to its newest release"
    advice = f"Upgrade onnxruntime {target}."
    if facts.find(_TRITON):
        return Fix(f"Upgrade onnxruntime {target}, by moving to a newer Triton container.")
    match facts.environment.binding:
        case "csharp":
            package = "Microsoft.ML.OnnxRuntime" + _NUGET_BUILDS.get(
                _build(facts, _NUGET_PACKAGE), ""
            )
            return Fix(advice, (shell(["dotnet", "add", "package", package]),))
        case "java":
            return Fix(advice, (_gradle(facts),))
        case "javascript" if facts.find(_TRANSFORMERS_JS):
            install = shell(["npm", "install", "@huggingface/transformers@latest"])
            return Fix(f"{advice} Transformers.js brings its own, so upgrade that.", (install,))
        case "javascript":
            package = f"onnxruntime-{_build(facts, _NPM_PACKAGE) or 'web'}@latest"
            return Fix(advice, (shell(["npm", "install", package]),))
        case "rust":
            return Fix(f"{advice} Raise `ort` in `Cargo.toml` to a release that is built on it.")
        case "cpp":
            return Fix(
                f"{advice} Replace the headers and the library together, and check that no older "
                "copy is loaded first (Windows has an `onnxruntime.dll` in `System32`)."
            )
    build = _build(facts, _PYTHON_PACKAGE) or (
        "gpu" if "cuda" in facts.environment.providers else ""
    )
    package = f"onnxruntime-{build}" if build else "onnxruntime"
    if build == "gpu":
        advice += " Pick a release that was built for your CUDA major version."
    return Fix(advice, (pip_install(f"{package}>={first}" if first else package, upgrade=True),))


def _build(facts: Facts, package: Signature) -> str:
    event = facts.find(package)
    return event["build"].lower() if event else ""


def _gradle(facts: Facts) -> Step:
    suffix = "_gpu" if "cuda" in facts.environment.providers else ""
    artifact = "onnxruntime" + ("-android" if facts.environment.os == "android" else suffix)
    return snippet(
        "gradle", f'implementation("com.microsoft.onnxruntime:{artifact}:latest.release")'
    )
