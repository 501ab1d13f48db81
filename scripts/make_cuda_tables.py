"""Writes diagnostics/data/cuda_stack.json and gpus.json from a survey of the published wheels.

Usage: python scripts/make_cuda_tables.py SURVEY.json. See docs/tables.md.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent.parent / "diagnostics" / "data"
PLATFORMS = {"linux_x86_64": "linux", "win_amd64": "windows"}

Json = dict[str, Any]


def series(version: str) -> str:
    return ".".join(version.split(".")[:2])


def releases(survey: Json) -> Json:
    documented = survey["onnxruntime_gpu_old"]["releases"]
    tensorrt = {name: row["tensorrt"] for name, row in documented.items()}
    tensorrt |= survey["tensorrt"]["documented_minor"]
    rows = {
        f"{name}.0": {
            "cuda": int(row["cuda"].split(".")[0]),
            "cudnn": int(row["cudnn"].split(".")[0]),
            "tensorrt": row["tensorrt"],
            "pythons": [],
            "extras": False,
            "avoid": False,
            "numpy_1": True,
        }
        for name, row in documented.items()
        if name not in map(series, survey["onnxruntime_gpu_pypi"]["releases"])
    }
    for version, row in survey["onnxruntime_gpu_pypi"]["releases"].items():
        tags = {tag for tags in row["python_tags"].values() for tag in tags}
        rows[version] = {
            "cuda": row["cuda"],
            "cudnn": row["cudnn"],
            "tensorrt": tensorrt.get(series(version), str(row["tensorrt"])),
            "pythons": sorted({int(re.sub(r"^cp3|t$", "", tag)) for tag in tags}),
            "extras": bool(row["extras_installable"] and row["preload_dlls_finds_pip_cuda"]),
            "avoid": row["extras_installable"] is False,
            "numpy_1": row["needs_numpy_below_2"],
        }
    return {
        "source": "Read from the onnxruntime-gpu wheels: metadata, ELF and PE imports. Releases "
        "before 1.11, and TensorRT's minor versions, are from the provider pages at "
        "onnxruntime.ai.",
        "rows": rows,
    }


def torch_builds(survey: Json) -> Json:
    rows = {
        series(version): {
            "cuda": int(row["pypi_linux_cuda"].split(".")[0]),
            "cudnn": int(row["pypi_linux_cudnn"].split(".")[0]),
        }
        for version, row in survey["torch"]["releases"].items()
        if row["pypi_linux_cuda"]
    }
    return {"source": "The resolved dependencies of torch's default Linux wheels.", "rows": rows}


def cuda_stack(survey: Json) -> Json:
    libraries = survey["pip_cuda_libraries"]["by_cuda_major"]
    drivers = survey["driver"]
    notes = "NVIDIA CUDA Toolkit release notes."
    return {
        "releases": releases(survey),
        "torch": torch_builds(survey),
        "minimum_driver": {"source": notes, "rows": drivers["minimum_by_major"]},
        "toolkit_driver": {"source": notes, "rows": drivers["shipped_with_toolkit"]},
        "cuda_wheels": {
            "source": "Installed, after which the CUDA provider loads. cuDNN comes on top.",
            "rows": {
                cuda: [name for name in row["packages"] if "cudnn" not in name]
                for cuda, row in libraries.items()
            },
        },
    }


def gpus(survey: Json) -> Json:
    def spans(row: Json, *, with_code: bool) -> Json:
        return {
            PLATFORMS[platform]: [
                [span["from"], span["to"]]
                for span in found
                if (span["code"] != "none") == with_code
            ]
            for platform, found in row.get("wheel_code", {}).items()
        }

    rows = {
        capability: {key: row[key] for key in ("architecture", "names", "min_cuda", "max_cuda")}
        | {"with_code": spans(row, with_code=True), "without_code": spans(row, with_code=False)}
        for capability, row in survey["gpus"]["by_capability"].items()
    }
    source = (
        "NVIDIA's compute capability pages. The releases with and without code for each are "
        "derived from the fat-binary headers of the wheels, and were not run on a GPU."
    )
    return {"gpus": {"source": source, "rows": rows}}


def write(name: str, as_of: str, tables: Json) -> None:
    """One row on each line, so that a refresh makes a readable diff."""
    parts = [f'  "as_of": "{as_of}"']
    for title, table in tables.items():
        rows = ",\n".join(f'      "{key}": {json.dumps(row)}' for key, row in table["rows"].items())
        source = json.dumps(table["source"])
        parts.append(
            f'  "{title}": {{\n    "source": {source},\n    "rows": {{\n{rows}\n    }}\n  }}'
        )
    (DATA / name).write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    survey = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    write("cuda_stack.json", survey["as_of"], cuda_stack(survey))
    write("gpus.json", survey["as_of"], gpus(survey))


if __name__ == "__main__":
    main()
