"""`onnx-triage shrink`."""

from pathlib import Path
from typing import Any

import click

from diagnostics.cli.investigation import against_option, common_options, run, tolerance_option


@click.command("shrink")
@common_options
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the model here and, if it has to run to fail, its inputs beside it.",
)
@against_option
@tolerance_option
def command(paths: tuple[Path, ...], output: Path | None, **settings: Any) -> None:
    """Reduce a failing model to the fewest nodes that fail in the same way.

    For load errors, run errors, crashes and wrong values. A PATH holds inputs (.npy, .npz or .pb),
    or the issue's text. Exits with 1 when the model does not fail.
    """
    if output and not output.absolute().parent.is_dir():
        raise click.BadParameter("Its folder does not exist.", param_hint="-o")
    if output and output.exists() and any(map(output.samefile, paths)):
        raise click.BadParameter("It would overwrite the original.", param_hint="-o")
    run("shrink", paths, output=output, **settings)
