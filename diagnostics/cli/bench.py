"""`onnx-triage bench`."""

from typing import Any

import click

from diagnostics.cli.investigation import common_options, run


@click.command("bench")
@common_options
def command(**settings: Any) -> None:
    """Time a model with fixed shapes, each optimization level and fewer threads.

    It also times the first run, tries onnxruntime's transformer optimizer on a transformer, and
    lists the costliest operators. A PATH holds inputs (.npy, .npz or .pb).
    """
    run("bench", **settings)
