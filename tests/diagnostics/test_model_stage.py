"""Models run on the reporter's release, and then on the newest."""

import platform
import zipfile

import numpy as np
import onnx
import pytest

from diagnostics.lab.lab import Lab
from diagnostics.lab.runtimes import RuntimeCache, RuntimeUnavailable, installed_runtime
from diagnostics.options import IssueText, Options
from diagnostics.pipeline import diagnose
from tests.support.judging import findings_of
from tests.support.models import troublesome, write_model
from tests.support.models.blocks import save
from tests.support.reports import wording_of

pytestmark = pytest.mark.usefixtures("no_rule_crashes")
on_x86 = pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="only x86 traps")

ON_1_17 = "# It fails\nonnxruntime==1.17.3"


@pytest.fixture(scope="module")
def old_lab(tmp_path_factory):
    try:
        RuntimeCache().get("1.17.3")
    except RuntimeUnavailable as error:
        pytest.skip(error.reason)
    with Lab(Options(runtime="reported")) as lab:
        lab.share(tmp_path_factory.getbasetemp())
        yield lab


def test_an_upgrade_is_advised_where_the_newest_release_runs_it(old_lab, tmp_path):
    cause, findings, facts = findings_of(old_lab, write_model("ir_ten", tmp_path), text=ON_1_17)

    assert (cause, findings[0].basis) == ("ir-version-too-new", "reproduced")
    assert (facts.probe.release, facts.newest.ran) == ("1.17.3", True)
    assert "onnxruntime>=1.18" in wording_of(findings[0])


def test_no_upgrade_is_advised_where_it_fails_too(old_lab, tmp_path):
    _, findings, facts = findings_of(old_lab, write_model("where_bool", tmp_path), text=ON_1_17)

    assert facts.newest.load_failure
    assert "Upgrade" not in wording_of(findings[0])


@on_x86
def test_a_crash_that_was_mended_since(old_lab, tmp_path):
    path = save(troublesome.crashing_on_old_releases(), tmp_path / "m.onnx")

    cause, findings, _ = findings_of(old_lab, path, text=ON_1_17)

    assert cause == "runtime-bug"
    assert findings[0].fixes[0].advice.startswith("Upgrade")


def test_a_graph_without_weights_runs_there_too(old_lab, tmp_path):
    path = write_model("external_data_absent", tmp_path)

    assert findings_of(old_lab, path, text=ON_1_17)[2].probe.ran


def test_a_release_that_cannot_be_had_gives_way_to_the_installed_one(warm_lab, tmp_path):
    inputs = [IssueText("onnxruntime==1.9.0"), write_model("ok_old_opset", tmp_path)]

    try:
        report = diagnose(inputs, Options(runtime="reported"), warm_lab)
    finally:
        warm_lab.options = Options(trusted=True)

    assert f"The installed {installed_runtime().version} was used" in report.notices[0]
    assert installed_runtime().version in report.models[0].outcome


def test_weights_under_any_name_are_not_called_unusable(warm_lab, tmp_path):
    model = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["": 17]> g (float[64] x) => (float[64] y) {y = Add(x, w)}'
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.arange(64, dtype="f"), "w"))
    onnx.save(
        model, tmp_path / "m.onnx", save_as_external_data=True, location="w.bin", size_threshold=0
    )
    (tmp_path / "noise.bin").write_bytes(bytes(range(256)))

    report = diagnose(sorted(tmp_path.iterdir()), Options(trusted=True), warm_lab)

    assert [item.name for item in report.skipped] == ["noise.bin"]


def test_two_models_of_one_name_are_told_apart(warm_lab, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(write_model("ok_old_opset", tmp_path), "fp32/model.onnx")
        archive.write(write_model("where_bool", tmp_path), "fp16/model.onnx")

    report = diagnose([tmp_path / "all.zip"], Options(trusted=True), warm_lab)

    names = [model.name for model in report.models]
    assert names == ["all.zip/fp32/model.onnx", "all.zip/fp16/model.onnx"]
    assert report.findings[0].explanation.endswith("This is about `all.zip/fp16/model.onnx`.")
    assert report.findings[0].fixes[0].verification


def test_an_unexplained_failure_on_the_attached_inputs_is_quoted(warm_lab, tmp_path):
    model = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["": 17]> g (string[n] x) => (float[n] y) '
        "{y = Cast<to=1>(x)}"
    )
    np.savez(tmp_path / "inputs.npz", x=["no number"])
    paths = [save(model, tmp_path / "m.onnx"), tmp_path / "inputs.npz"]

    outcome = diagnose(paths, Options(trusted=True), warm_lab).models[0].outcome

    assert "on the attached inputs it fails with `" in outcome
    assert outcome.endswith("It runs on made-up ones.")
