"""`onnx-triage fix`, and the function under it."""

import shutil
import zipfile

import numpy as np
import onnxruntime
import pytest
from click.testing import CliRunner

from bot.cli import main
from diagnostics.fixing import OutputError, fix_model
from diagnostics.options import Options
from tests.support.models import write_model
from tests.support.models.blocks import WithData, dense_external, save

OPTIONS = Options(trusted=True)


@pytest.fixture
def external(tmp_path):
    """A model with external data, and two nodes of one name."""
    proto, data = dense_external("model")
    proto.graph.node[1].name = proto.graph.node[0].name
    (tmp_path / "out").mkdir()
    return save(WithData(proto, data), tmp_path / "model.onnx")


def fix(*arguments):
    return CliRunner().invoke(main, ["fix", *map(str, arguments)])


def runs(path):
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    return session.run(None, {"x": np.ones((1, 32), np.float32)})[0].any()


def test_the_fixed_model_is_written_and_the_original_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    original = write_model("ir_too_new", tmp_path)
    before = original.read_bytes()
    result = fix(original.name, "-o", "out.onnx")
    assert result.exit_code == 0
    assert result.stdout.endswith("Wrote out.onnx.\n")
    assert runs(tmp_path / "out.onnx")
    assert original.read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {original.name, "out.onnx"}


def test_with_no_fix_to_apply_nothing_is_written(tmp_path):
    result = fix(write_model("ok_dynamic_dims", tmp_path), "-o", tmp_path / "out.onnx")
    assert result.exit_code == 1
    assert "no verified fix" in result.stdout
    assert not (tmp_path / "out.onnx").exists()


@pytest.mark.parametrize("output", ["model.onnx", "out/../model.onnx", "link", "absent/x.onnx"])
def test_an_output_that_cannot_be_written_is_refused(external, output):
    external.with_name("link").symlink_to(external)
    before = external.read_bytes()
    assert fix(external, "-o", external.parent / output).exit_code == 2
    assert external.read_bytes() == before


def test_external_data_goes_with_the_model_to_another_folder(external, warm_lab):
    output = external.parent / "out" / "fixed.onnx"
    files = fix_model(external, output, options=OPTIONS, lab=warm_lab).files
    assert files == (output, output.with_name("model.onnx.data"))
    assert runs(output)


def test_beside_the_original_the_data_is_shared(external, warm_lab):
    fix_model(external, external.with_name("fixed.onnx"), options=OPTIONS, lab=warm_lab)
    assert runs(external.with_name("fixed.onnx"))
    assert len(list(external.parent.glob("*.data"))) == 1


@pytest.mark.parametrize("output", ["model.onnx.data", "out/fixed.onnx"])
def test_no_data_file_is_overwritten(external, warm_lab, output):
    (external.parent / "out" / "model.onnx.data").write_bytes(b"another model's")
    before = {path: path.read_bytes() for path in external.parent.rglob("*.*")}
    with pytest.raises(OutputError):
        fix_model(external, external.parent / output, options=OPTIONS, lab=warm_lab)
    assert {path: path.read_bytes() for path in external.parent.rglob("*.*")} == before


def test_the_model_may_come_in_an_archive(external, warm_lab):
    with zipfile.ZipFile(archive := external.with_name("model.zip"), "w") as file:
        for name in ("model.onnx", "model.onnx.data"):
            file.write(external.with_name(name), name)
    output = external.parent / "out" / "fixed.onnx"
    assert fix_model(archive, output, options=OPTIONS, lab=warm_lab).fix.status == "verified"
    assert runs(output)


def test_the_fix_for_another_model_is_not_taken_for_this_ones(tmp_path, warm_lab):
    healthy = write_model("ok_dynamic_dims", tmp_path)
    (tmp_path / "other").mkdir()
    namesake = shutil.move(write_model("where_bool", tmp_path), tmp_path / "other" / healthy.name)
    assert fix_model(healthy, tmp_path / "out.onnx", [namesake], OPTIONS, warm_lab).fix is None
