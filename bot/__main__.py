"""`python -m bot`, for hosts that install the requirements but not the project."""

from bot.cli import main

main(prog_name="onnx-triage")
