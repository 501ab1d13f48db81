"""Fixes are run in the real lab; only those that work are offered."""

from pathlib import Path

import numpy as np
import pytest
from onnx import helper

from diagnostics.fixes.repairs.cast_around import CastAround
from diagnostics.fixes.repairs.script import Edit
from diagnostics.fixes.repairs.unique_names import UniqueNodeNames
from diagnostics.lab.verify import search
from diagnostics.options import IssueText, Options
from diagnostics.pipeline import diagnose
from tests.support.models import CASES, write_model
from tests.support.models.blocks import (
    BOOL,
    F32,
    F64,
    I64,
    const,
    dense,
    model,
    node,
    save,
    value,
    weight,
)

OPTIONS = Options(trusted=True)
WONNX = IssueText('IrError(Type(ParametrizedDimensionUnsupported("batch")))')


@pytest.fixture
def report_on(warm_lab, tmp_path):
    def report_on(subject, *others, options=OPTIONS):
        if isinstance(subject, str):
            subject = write_model(subject, tmp_path)
        elif not isinstance(subject, Path):
            subject = save(subject, tmp_path / "model.onnx")
        return diagnose([subject, *others], options, warm_lab)

    return report_on


def model_fixes(report):
    return [fix for finding in report.findings[:1] for fix in finding.fixes if fix.output]


def verified(report):
    fix = model_fixes(report)[0]
    assert fix.status == "verified"
    return fix


@pytest.mark.parametrize(
    ("case", "baseline"),
    [
        ("fp16_unsorted", "original"),
        ("fp16_unsorted_in_loop", "original"),
        ("duplicate_output_names", "reference"),
        ("duplicate_node_names", "reference"),
        ("wrong_shape_annotation", "original"),
        ("wrong_output_shape", "original"),
        ("fp16_mixed_inputs", "original"),
        ("fp16_mixed_in_if", "original"),
        ("fp16_stale_cast", "reference"),
        ("float_gather_indices", "reference"),
        ("where_bool", "reference"),
        ("where_bool_in_if", "reference"),
        ("add_bfloat16", "reference"),
        ("conv_double", "reference"),
        ("erf_double_in_loop", "reference"),
        ("ir_too_new", "reference"),
        ("opset_too_new", "reference"),
        ("op_not_in_opset", "reference"),
        ("reshape_baked_batch", "original"),
        ("fp16_overflow", "original"),
        ("fp16_overflow_hidden", "original"),
    ],
)
def test_each_fault_that_can_be_mended_gets_a_verified_fix(report_on, case, baseline):
    fix = verified(report_on(case))
    assert fix.output == f"{case}.fixed.onnx"
    assert (fix.verification.baseline, fix.verification.inputs) == (baseline, "made-up")


def test_the_summary_says_what_was_seen(report_on, warm_lab):
    release = warm_lab.runtime.version
    assert verified(report_on("where_bool")).verification.summary == (
        f"`where_bool.fixed.onnx` loads and runs on onnxruntime {release} (CPU), with "
        "the same inputs and outputs. Its results match the ONNX reference evaluator at 2 sizes, "
        "on made-up inputs (largest difference 0)."
    )


def test_a_changed_output_is_stated(report_on):
    fix = verified(report_on("fp16_overflow"))
    assert "`y` as `float32`" in fix.advice
    assert "now with `y: float" in fix.verification.summary
    assert fix.verification.summary.endswith("Not run on a GPU.")


def test_faults_that_hide_behind_each_other_get_one_sequence(report_on):
    proto = model(
        [
            node("Reshape", "numbers shape", "y", name="twin"),
            node("Where", "c a b", "picked", name="twin"),
            node("Cast", "picked", "numbers", to=F32),
        ],
        [value(name, BOOL, "batch", 2, 4) for name in "cab"],
        [value("y", F32, "batch", 8)],
        [const("shape", [1, 8])],
        ir_version=99,
    )
    report = report_on(proto)
    fix = verified(report)
    for part in ("name of its own", "ort the nodes", "IR version", "`Where`", "`[-1, 8]`"):
        assert part in fix.advice
    assert "Not mended" not in fix.verification.summary
    assert fix.verification.baseline == "reference"
    errors = [finding for finding in report.findings if finding.severity == "error"]
    assert len(errors) > 1
    assert all(fix in finding.fixes for finding in errors)


def test_a_batch_and_a_length_frozen_in_one_target(report_on):
    proto = model(
        [
            node("Reshape", "x split", "heads"),
            node("Softmax", "heads", "shares"),
            node("Reshape", "shares join", "rows"),
            node("MatMul", "rows w", "y"),
        ],
        [value("x", F32, "batch", "sequence", 8)],
        [value("y", F32, "batch", "sequence", 8)],
        [const("split", [1, 16, 2, 4]), const("join", [1, 16, -1]), weight("w", 8, 8)],
    )
    fix = verified(report_on(proto))
    assert "(CPU), with the same inputs and outputs" in fix.verification.summary
    assert fix.steps[1].code.count("for node in") == 1


@pytest.mark.parametrize(("axis", "advice"), [(1, "`[0, -1, 4]`"), (0, "read its")])
def test_a_frozen_batch_is_copied_only_from_an_axis_that_holds_it(report_on, axis, advice):
    proto = model(
        [
            node("Unsqueeze", "x axis", "padded"),
            node("Reshape", "padded shape", "rows"),
            node("Add", "rows x", "y"),
        ],
        [value("x", F32, "batch", 6, 4)],
        [value("y", F32, "batch", 6, 4)],
        [const("shape", [1, -1, 4]), const("axis", [axis])],
    )
    assert advice in verified(report_on(proto)).advice


def test_an_output_declared_at_the_frozen_size_is_freed_too(report_on):
    proto = CASES["reshape_baked_batch"].build()
    proto.graph.output[0].CopyFrom(value("y", F32, 1, 3))
    assert "now with `y: " in verified(report_on(proto)).verification.summary


def test_a_fault_that_no_repair_mends_is_named_in_the_summary(report_on):
    proto = CASES["custom_domain_op"].build()
    proto.graph.node[1].name = proto.graph.node[0].name
    report = report_on(proto)
    (seen,) = {fix.verification for f in report.findings for fix in f.fixes if fix.verification}
    assert "does not yet load" in seen.summary
    assert "`FusedSwish`" in seen.summary
    assert (seen.inputs, seen.baseline) == ("none", None)


@pytest.mark.parametrize(
    "sabotage",
    [
        "raise ValueError('no')",
        "raise SystemExit(0)",
        "model = ir.load('where_bool.onnx')",  # The fault stays.
        "model.graph.outputs[0].name = 'renamed'",
        "model.graph.inputs[0].shape = ir.Shape([2, 4])",
        "model.graph[0].op_type = 'Unheard'",
        "(node := model.graph.node('Where_y')).replace_input_with(1, node.inputs[2])",
    ],
)
def test_a_fix_that_ran_and_failed_is_not_offered(report_on, monkeypatch, sabotage):
    sound = CastAround.actions
    monkeypatch.setattr(
        CastAround, "actions", lambda *args: [*sound(*args), Edit("onnx_ir", sabotage)]
    )
    report = report_on("where_bool")
    assert (report.cause, model_fixes(report)) == ("kernel-missing", [])
    assert "without success" in report.notices[-1]


def test_a_cast_that_loses_what_the_model_computes_is_not_offered(report_on):
    proto = model(
        [node("Add", "x big", "h"), node("Tan", "h", "y")],
        [value("x", F64, "batch", 4)],
        [value("y", F64, "batch", 4)],
        [const("big", 1e9, np.float64)],
    )
    report = report_on(proto)
    assert (report.cause, model_fixes(report)) == ("kernel-missing", [])


def test_a_fix_that_the_lab_cannot_finish_is_offered_as_not_run(report_on, monkeypatch):
    monkeypatch.setattr(UniqueNodeNames, "actions", lambda *_: [Edit("onnx", "raise MemoryError")])
    report = report_on("duplicate_node_names")
    assert [fix.status for fix in model_fixes(report)] == ["not-run"]
    assert "could not be checked" in report.notices[-1]


def test_the_attempts_are_bounded(report_on, monkeypatch):
    monkeypatch.setattr(search, "MOST_ATTEMPTS", 1)
    assert model_fixes(report_on("wrong_output_shape")) == []  # Its second variant would work.
    assert [fix.status for fix in model_fixes(report_on("conv_double"))] == ["verified", "not-run"]


def test_repairs_that_undo_each_other_end_the_search(report_on):
    proto = model([node("Expm1", "x", "y")], [value("x", F32, 4)], [value("y", F32, 4)], opset=29)
    messages = []
    report = report_on(proto, options=Options(trusted=True, progress=messages.append))
    assert (report.cause, model_fixes(report)) == ("opset-too-new", [])
    assert len(messages) < 5


def test_an_opset_that_the_converter_does_not_know_is_restamped(report_on):
    assert verified(report_on(dense(opset=99))).advice.startswith("Declare opset")


def test_what_the_converter_refuses_is_not_restamped(report_on):
    scatter = node("ScatterElements", "x at x", "y", reduction="mean")
    inputs, outputs = [value("x", F32, 2)], [value("y", F32, 2)]
    proto = model([scatter], inputs, outputs, [const("at", [0, 1])], opset=29)
    assert model_fixes(report_on(proto)) == []


def test_a_run_on_the_cpu_verifies_no_claim_about_cuda(report_on):
    text = IssueText(
        "With onnxruntime-gpu 1.18.1, CUDAExecutionProvider and torch.where on bool masks:\n\n"
        "[ONNXRuntimeError] : 9 : NOT_IMPLEMENTED : Could not find an implementation for "
        "Where(16) node with name 'Where_y'"
    )
    assert [fix.status for fix in model_fixes(report_on("ok_dynamic_dims", text))] == ["not-run"]
    seen = verified(report_on("where_bool", text)).verification
    assert seen.provider == "cpu"
    assert seen.summary.endswith("Not run on onnxruntime 1.18. Not run on a GPU.")


def test_static_shapes_claim_only_what_was_seen(report_on):
    fix = verified(report_on("ok_dynamic_dims", WONNX))
    assert "make_dynamic_shape_fixed --dim_param batch" in fix.steps[1].code
    assert "Every input and output is now static." in fix.verification.summary
    assert "The program that raised the error was not run." in fix.verification.summary


def test_an_output_that_the_tool_leaves_dynamic_gets_a_further_step(report_on):
    nodes = [node("Shape", "x", "s"), node("Abs", "s", "t"), node("Expand", "one t", "y")]
    inputs, outputs = [value("x", F32, "batch")], [value("y", F32, "length")]
    fix = verified(report_on(model(nodes, inputs, outputs, [const("one", 1, "f")]), WONNX))
    assert "Every input and output is now static." in fix.verification.summary


def test_an_output_whose_size_depends_on_the_data_is_said_to(report_on):
    inputs, outputs = [value("x", F32, "batch")], [value("y", I64, 1, "found")]
    fix = verified(report_on(model([node("NonZero", "x", "y")], inputs, outputs), WONNX))
    assert [step.language for step in fix.steps] == ["shell", "shell"]
    assert "only a run tells the size of `y`" in fix.verification.summary


def test_int32_inputs(report_on):
    proto = model(
        [node("Gather", "table ids", "y")],
        [value("ids", I64, "batch")],
        [value("y", F32, "batch", 4)],
        [weight("table", 10, 4)],
    )
    text = IssueText(
        "[ONNXRuntimeError] : 2 : INVALID_ARGUMENT : Unexpected input data type. "
        "Actual: (tensor(int32)) , expected: (tensor(int64))"
    )
    seen = verified(report_on(proto, text)).verification
    assert "now with `ids: int32[batch]`" in seen.summary
    assert seen.baseline == "original"


def test_opset_conversion_keeps_local_functions(warm_lab, tmp_path):
    proto = CASES["ok_local_function"].build()
    proto.opset_import[0].version = proto.functions[0].opset_import[0].version = 29
    mended = []
    report = diagnose([save(proto, tmp_path / "model.onnx")], OPTIONS, warm_lab, mended.append)
    assert verified(report).advice.startswith("Convert")
    assert mended[0].outline.functions == ("com.example:FusedSwish",)


def test_attached_inputs_are_used(report_on, tmp_path):
    masks = np.random.default_rng(0).random((3, 7, 4)) < 0.5
    np.savez(tmp_path / "inputs.npz", **dict(zip(("cond", "a", "b"), masks, strict=True)))
    assert (
        verified(report_on("where_bool", tmp_path / "inputs.npz")).verification.inputs == "attached"
    )


def test_a_model_that_draws_random_numbers_has_no_baseline(report_on):
    nodes = [node("Neg", "noise", "y"), node("RandomNormalLike", "x", "noise")]
    proto = model(nodes, [value("x", F32, "batch", 4)], [value("y", F32, "batch", 4)])
    seen = verified(report_on(proto)).verification
    assert seen.baseline is None
    assert "random" in seen.summary


def test_a_graph_without_its_weights_is_mended_as_far_as_it_can_be(report_on, tmp_path):
    proto = CASES["external_data_absent"].build().model
    proto.graph.node[1].name = proto.graph.node[0].name
    path = save(proto, tmp_path / "model.onnx")
    seen = verified(report_on(path, options=Options(trusted=False))).verification
    assert seen.baseline is None
    assert "zeros for its absent weights" in seen.summary
    assert "No baseline could run" in seen.summary


def test_awkward_names_stay_data_in_the_lab(report_on, tmp_path):
    name = "a b'c\"d $(touch owned)\nnext"
    proto = model(
        [helper.make_node("Relu", [name], ["y"])],
        [value(name, F32, "batch", name)],
        [value("y", F32, "batch", name)],
    )
    fix = verified(report_on(save(proto, tmp_path / "-my $(model)'s.onnx"), WONNX))
    assert "Every input and output is now static." in fix.verification.summary


def test_nothing_is_left_in_the_lab(report_on, warm_lab):
    verified(report_on("where_bool"))
    assert not list(warm_lab.folder.glob("fix-*"))
