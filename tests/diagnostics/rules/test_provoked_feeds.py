"""Provokes errors in the real onnxruntime, and runs the snippets that the replies post."""

import numpy as np
import onnx
import onnxruntime
import pytest

from tests.support.reports import diagnose_text

IMAGE = "g (float[1,3,8,6] x) => (float[1,3,8,6] y) { y = Relu(x) }"
IDS = np.array([[5, 6, 7]])


def session_of(graph):
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 17]> {graph}')
    return onnxruntime.InferenceSession(model.SerializeToString())


def text_model(second_input):
    inputs = f"int64[1,3] input_ids, int64[1,3] {second_input}"
    return session_of(f"g ({inputs}) => (int64[1,3] y) {{ y = Add(input_ids, {second_input}) }}")


def after_the_fix(session, fed, rule, **variables):
    """The variables, once the first fix for the error of this feed has run on them."""
    with pytest.raises(Exception) as raised:
        session.run(None, fed)
    finding = diagnose_text(f"# Inference fails\n{raised.value}").findings[0]
    assert finding.rule == rule
    variables |= {"np": np, "session": session}
    for step in finding.fixes[0].steps:
        exec(step.code, variables)
    return variables


@pytest.mark.parametrize(
    ("x", "rule"),
    [
        (np.ones((1, 3, 8, 6)), "input-type-differs"),
        (np.ones((3, 8, 6), np.float32), "input-rank-differs"),
        (np.ones((1, 1, 3, 8, 6), np.float32), "input-rank-differs"),
        (np.ones((1, 8, 6, 3), np.float32), "input-layout-differs"),
    ],
)
def test_the_snippet_mends_the_input(x, rule):
    session = session_of(IMAGE)

    mended = after_the_fix(session, {"x": x}, rule, x=x)["x"]

    assert session.run(None, {"x": mended})[0].shape == (1, 3, 8, 6)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("token_type_ids", [5, 6, 7]), ("attention_mask", [6, 7, 8]), ("position_ids", [5, 7, 9])],
)
def test_the_snippet_adds_the_missing_input(name, expected):
    session, feed = text_model(name), {"input_ids": IDS}
    known = {"feed": feed, "input_ids": IDS, "attention_mask": np.ones_like(IDS)}

    after_the_fix(session, feed, "input-not-fed", **known)

    assert session.run(None, feed)[0].tolist() == [expected]


def test_the_snippet_drops_the_extra_input():
    session = text_model("attention_mask")
    feed = dict.fromkeys(("input_ids", "attention_mask", "token_type_ids"), IDS)

    mended = after_the_fix(session, feed, "input-not-in-model", feed=feed)["feed"]

    assert session.run(None, mended)[0].tolist() == [[10, 12, 14]]
