"""Rewrites diagnostics/data/exporters.json: what the ONNX exporters can translate.

Run it with a Python that has torch, onnxscript and onnxruntime, and give it a folder with one
wheel of each older torch release, and that of tf2onnx. Any platform's will do; those for macOS are
the smallest:

    python -m pip download --no-deps --platform macosx_14_0_arm64 --python-version 3.10 \
        --dest wheels torch==2.4.0
    python scripts/update_exporter_table.py wheels
"""

import ast
import contextlib
import io
import json
import os
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from datetime import date
from importlib.metadata import version
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime
import torch
from torch import nn
from torch.nn import functional
from torch.onnx._internal.exporter._registration import ONNXRegistry

TABLE = Path(__file__).parents[1] / "diagnostics" / "data" / "exporters.json"
SYMBOLICS = re.compile(r"torch/onnx/(?:.*/)?symbolic_opset(\d+)\.py$")
FIRST_FULL_OPSET = 9  # The files for 7 and 8 hold only exceptions to it.

# Often reported. Whether a decomposition ends in operators that ONNX has shows only in a trial.
TRIALS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "_upsample_bicubic2d_aa": lambda x: functional.interpolate(
        x, size=4, mode="bicubic", antialias=True
    ),
    "_upsample_bilinear2d_aa": lambda x: functional.interpolate(
        x, size=4, mode="bilinear", antialias=True
    ),
    "adaptive_avg_pool2d": lambda x: functional.adaptive_avg_pool2d(x, 3),
    "adaptive_max_pool2d": lambda x: functional.adaptive_max_pool2d(x, 3),
    "bincount": lambda x: torch.bincount(x.flatten().abs().long()),
    "bucketize": lambda x: torch.bucketize(x, torch.tensor([0.0, 1.0])),
    "cummax": lambda x: x.cummax(-1).values,
    "cumprod": lambda x: x.cumprod(-1),
    "diag": lambda x: x[0, 0].diag(),
    "diag_embed": torch.diag_embed,
    "diff": torch.diff,
    "expm1": torch.expm1,
    "fft_fft": lambda x: torch.fft.fft(x).real,
    "fft_fft2": lambda x: torch.fft.fft2(x).real,
    "fft_fftn": lambda x: torch.fft.fftn(x).real,
    "fft_fftshift": torch.fft.fftshift,
    "fft_ifft": lambda x: torch.fft.ifft(x).real,
    "fft_irfft": lambda x: torch.fft.irfft(torch.fft.rfft(x)),
    "fft_rfft": lambda x: torch.fft.rfft(x).real,
    "fft_rfft2": lambda x: torch.fft.rfft2(x).real,
    "fft_rfftn": lambda x: torch.fft.rfftn(x).real,
    "histc": torch.histc,
    "inverse": torch.inverse,
    "isin": lambda x: torch.isin(x, x[0, 0, 0]),
    "kthvalue": lambda x: x.kthvalue(2).values,
    "linalg_cholesky": lambda x: torch.linalg.cholesky(x @ x.mT + torch.eye(8)),
    "linalg_eigh": lambda x: torch.linalg.eigh(x).eigenvalues,
    "linalg_inv": torch.linalg.inv,
    "linalg_qr": lambda x: torch.linalg.qr(x).R,
    "linalg_solve": lambda x: torch.linalg.solve(x, x),
    "linalg_svd": lambda x: torch.linalg.svd(x).S,
    "max_unpool2d": lambda x: functional.max_unpool2d(
        *functional.max_pool2d(x, 2, return_indices=True), 2
    ),
    "median": lambda x: x.median(-1).values,
    "quantile": lambda x: x.quantile(0.5, -1),
    "rms_norm": lambda x: functional.rms_norm(x, (8,)),
    "rot90": torch.rot90,
    "searchsorted": lambda x: torch.searchsorted(x[0, 0, 0].sort().values, x),
    "svd": lambda x: torch.svd(x).S,
    "view_as_complex": lambda x: torch.view_as_complex(x.reshape(-1, 2)).abs(),
}


def registered(source: str) -> Iterator[str]:
    """Operators named in decorators. Before torch 1.13, a function's own name registered it."""
    names = re.findall(r'_onnx_symbolic\(\s*"aten::(\w+)"', source)
    yield from names
    if not names:
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef):
                yield node.name
            elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                yield node.targets[0].id


def least_opsets(sources: dict[str, str]) -> dict[str, int]:
    files = sorted((int(SYMBOLICS.search(name)[1]), text) for name, text in sources.items())
    return {
        name: opset
        for opset, text in reversed(files)
        if opset >= FIRST_FULL_OPSET
        for name in registered(text)
    }


def read_wheel(path: Path) -> dict[str, str]:
    with zipfile.ZipFile(path) as wheel:
        return {n: wheel.read(n).decode() for n in wheel.namelist() if SYMBOLICS.search(n)}


def series(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(".")[:2]))


def torchscript(wheels: Path) -> dict[str, list[object]]:
    installed = {
        path.as_posix(): path.read_text()
        for path in Path(torch.onnx.__file__).parent.rglob("symbolic_opset*.py")
    }
    releases = {series(w.name.split("-")[1]): read_wheel(w) for w in wheels.glob("torch-*.whl")}
    releases[series(torch.__version__)] = installed
    opsets = {release: least_opsets(sources) for release, sources in sorted(releases.items())}
    return {
        name: [opset, ".".join(map(str, next(r for r in opsets if name in opsets[r])))]
        for name, opset in sorted(opsets[max(opsets)].items())
    }


def exports_and_matches(function: Callable[[torch.Tensor], torch.Tensor]) -> str:
    module = type("Trial", (nn.Module,), {"forward": lambda _, x: function(x)})().eval()
    example = torch.randn(1, 2, 8, 8, generator=torch.Generator().manual_seed(0))
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            model = torch.onnx.export(module, (example,), dynamo=True).model_proto
        session = onnxruntime.InferenceSession(model.SerializeToString())
        found = torch.as_tensor(session.run(None, {"x": example.numpy()})[0])
    except Exception:
        return "fails"
    return "works" if torch.allclose(found, module(example), atol=1e-3) else "differs"


def dynamo() -> dict[str, str]:
    targets = re.findall(r"aten(?:\.|::)(\w+)", str([*ONNXRegistry.from_torchlib().functions]))
    names = dict.fromkeys(targets, "registered")
    return dict(sorted((names | {n: exports_and_matches(f) for n, f in TRIALS.items()}).items()))


def tensorflow(wheel: Path) -> dict[str, int]:
    """The least opset of each TensorFlow operator that tf2onnx has a handler for."""
    with zipfile.ZipFile(wheel) as files:
        sources = [files.read(n) for n in files.namelist() if re.search(r"onnx_opset/.*py$", n)]
    classes = (c for text in sources for c in ast.parse(text).body if isinstance(c, ast.ClassDef))
    opsets = {}
    for handler in classes:
        versions = [int(n) for n in re.findall(r"def version_(\d+)", ast.unparse(handler))]
        for decorator in handler.decorator_list:
            if versions and all(keyword.arg != "domain" for keyword in decorator.keywords):
                names = ast.literal_eval(decorator.args[0])
                opsets |= dict.fromkeys([names] if isinstance(names, str) else names, min(versions))
    return dict(sorted(opsets.items()))


def main(wheels: Path) -> None:
    table = json.loads(
        TABLE.read_text()
    )  # `defaults` is kept: it is read from each release's constants.
    table |= {
        "as_of": date.today().isoformat(),
        "source": "scripts/update_exporter_table.py, with onnxscript " + version("onnxscript"),
        "torch": ".".join(map(str, series(torch.__version__))),
        "torchscript": torchscript(wheels),
        "dynamo": dynamo(),
        "tf2onnx": tensorflow(next(wheels.glob("tf2onnx-*.whl"))),
    }
    TABLE.write_text(
        re.sub(r"\[\s*(\d+),\s*(\S+)\s*]", r"[\1, \2]", json.dumps(table, indent=1)) + "\n"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
