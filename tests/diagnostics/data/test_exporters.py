import json
from pathlib import Path

import pytest

from diagnostics.data import exporters

REFERENCE = Path(__file__).parents[4] / "shared/reference/cuda/compat.json"


def test_knows_when_an_operator_and_an_opset_arrived():
    assert exporters.torchscript("grid_sampler") == exporters.Translation(16, "1.12")
    assert exporters.torchscript("linalg_inv") is None
    assert exporters.first_torch_with_opset(20) == "2.4"
    assert exporters.first_torch_with_dynamo_default() == "2.9"
    assert exporters.tensorflow_opset("Einsum") == 12


@pytest.mark.skipif(not REFERENCE.exists(), reason="needs the measured reference table")
def test_agrees_with_exports_measured_elsewhere():
    measured = json.loads(REFERENCE.read_text())["aten_ops"]["ops"]
    for op, row in measured.items():
        if " " not in op:  # The others are one form of an operator.
            known = exporters.torchscript(op)
            assert (known and known.opset) == row["torchscript_min_opset"], op
