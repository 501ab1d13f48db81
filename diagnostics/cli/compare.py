"""`onnx-triage compare`."""

from typing import Any

import click

from diagnostics.cli.investigation import against_option, common_options, run, tolerance_option


@click.command("compare")
@common_options
@against_option
@tolerance_option
def command(**settings: Any) -> None:
    """Name the first node at which a model's results differ, or turn NaN or infinite.

    A PATH is a float16 or quantized copy of the model, or holds inputs and expected outputs (.npy,
    .npz or .pb). With no second model and no --against, the baselines are the expected outputs,
    the model with the optimizer off, and the reference evaluator.
    """
    run("compare", **settings)
