"""`onnx-triage bisect`."""

from typing import Any

import click

from diagnostics.cli.diagnose import check_runtime
from diagnostics.cli.investigation import common_options, run, tolerance_option
from diagnostics.lab.runtimes import known_releases
from diagnostics.versions import series


@click.command("bisect")
@common_options
@click.option(
    "--from", "first", metavar="VERSION", callback=check_runtime, help="The oldest release."
)
@click.option("--to", "last", metavar="VERSION", callback=check_runtime, help="The newest release.")
@click.option(
    "--patches", is_flag=True, help="Try every patch, not only the newest of each series."
)
@tolerance_option
def command(first: str | None, last: str | None, **settings: Any) -> None:
    """Find the onnxruntime releases between which a model starts or stops failing.

    It also finds changed outputs, and the optimizer's pass where that is at fault. The releases
    are downloaded and cached. A PATH holds inputs (.npy, .npz or .pb), or the issue's text.
    """
    known = known_releases()
    ends = (first or series(known[0]), last or known[-1])
    run("bisect", releases=ends if first or last else (), **settings)
