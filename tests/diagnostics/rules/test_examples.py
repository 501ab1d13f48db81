"""Runs the examples and near misses that lie beside this file, one TOML file for each rule."""

import importlib
import tomllib
from pathlib import Path

import pytest

from diagnostics.facts.signature import Signature
from diagnostics.render.markdown import render_reply
from diagnostics.rules import rule_modules
from tests.support.reports import diagnose_text, wording_of

HERE = Path(__file__).parent
FILES = sorted(HERE.glob("*/*.toml"))

pytestmark = pytest.mark.usefixtures("no_rule_crashes")


def entries(kind):
    """The entries with a text. Those with a model run with the lab's tests."""
    return [
        pytest.param(path.stem.replace("_", "-"), entry, id=f"{path.parent.name}/{path.stem}-{n}")
        for path in FILES
        for n, entry in enumerate(tomllib.loads(path.read_text("utf-8")).get(kind, []))
        if "model" not in entry
    ]


@pytest.mark.parametrize(("rule", "example"), entries("example"))
def test_rule_leads_on_its_example(rule, example):
    report = diagnose_text(example["text"])

    if "asks" in example:
        assert report.cause is None
        assert example["asks"] in " ".join(report.questions)
        return
    assert [finding.rule for finding in report.findings[:1]] == [rule]
    finding = report.findings[0]
    assert example["says"]
    for words in example["says"]:
        assert words in wording_of(finding)
    for words in example.get("never_says", []):
        assert words not in wording_of(finding)
    assert finding.evidence
    assert not finding.title.endswith(".")
    assert finding.fixes or finding.severity == "note"
    assert finding.aside or render_reply(report)


@pytest.mark.parametrize(("rule", "near_miss"), entries("near_miss"))
def test_rule_keeps_quiet_on_its_near_miss(rule, near_miss):
    report = diagnose_text(near_miss["text"])

    assert rule not in [finding.rule for finding in report.findings]
    if "cause" in near_miss:
        assert (report.cause or "none") == near_miss["cause"]


@pytest.mark.parametrize("name", list(rule_modules()))
def test_rule_is_complete(name):
    module = importlib.import_module(name)
    *_, family, stem = name.split(".")
    examples = tomllib.loads((HERE / family / f"{stem}.toml").read_text("utf-8"))

    assert module.__doc__, "the catalogue is made from the docstring"
    assert module.check.cause.family == family
    assert examples["example"]
    assert examples["near_miss"]
    for signature in (value for value in vars(module).values() if isinstance(value, Signature)):
        for wording in signature.wordings:
            assert wording.regex.search(b"") is None, "a wording must not match an empty text"
