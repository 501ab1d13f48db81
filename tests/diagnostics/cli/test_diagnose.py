import json
import re
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import main
from diagnostics.pipeline import diagnose
from diagnostics.render.markdown import render_reply
from tests.support.models import write_model

CASES = Path(__file__).parents[2] / "cases"
FAULT, QUIET = CASES / "core-006.md", CASES / "quiet-041.md"


def run(*arguments, **options):
    return CliRunner().invoke(main, ["diagnose", *map(str, arguments)], **options)


def test_json_follows_the_contract():
    result = run("--format", "json", CASES / "core-001.md")
    report = json.loads(result.stdout)
    finding = report["findings"][0]

    assert result.exit_code == 1
    assert (report["schema"], report["environment"]) == (1, {"os": "linux"})
    assert report["cause"] == finding["cause"] == "dynamic-dims-unsupported"
    assert {"rule", "severity", "basis", "title", "explanation"} < set(finding)
    assert set(finding["evidence"][0]) == {"source", "location", "text"}
    assert set(finding["fixes"][0]["steps"][0]) == {"language", "code"}
    assert finding["fixes"][0]["output"] == "model.fixed.onnx"
    assert finding["fixes"][0]["status"] == "not-run"


def test_markdown_is_the_reply_or_nothing():
    silent = run("--format", "markdown", QUIET)

    assert (silent.exit_code, silent.stdout) == (0, "")
    assert run("--format", "markdown", FAULT).stdout == render_reply(diagnose([FAULT]))


def test_each_gives_one_line_for_each_path():
    result = run("--each", "--format", "json", QUIET, FAULT, QUIET)

    causes = [json.loads(line)["cause"] for line in result.stdout.splitlines()]
    assert (result.exit_code, causes) == (1, [None, "graph-invalid", None])


def test_standard_input_in_utf16():
    result = run("--format", "json", "-", input=FAULT.read_text().encode("utf-16"))

    assert json.loads(result.stdout)["cause"] == "graph-invalid"


def test_a_terminal_gets_colours_and_commands_that_can_be_copied():
    plain = run(CASES / "core-001.md", env={"COLUMNS": "40"}).stdout
    coloured = run(CASES / "core-001.md", env={"FORCE_COLOR": "1", "TERM": "xterm"}).stdout

    assert re.search(r"^python -m onnxruntime.* model\.fixed\.onnx$", plain, re.MULTILINE)
    assert "\x1b[" not in plain
    assert "\x1b[1;31merror[dynamic-dims-unsupported]" in coloured


def test_a_log_cannot_steer_the_terminal():
    result = run(
        "-", input="\x1b]0;title\x9b2J [red] Nodes in a graph must be topologically sorted"
    )

    assert "[red]" in result.stdout
    assert not {"\x1b", "\x9b"} & set(result.stdout)


@pytest.mark.parametrize("arguments", [[], ["no-such-file"], ["--format", "xml", FAULT]])
def test_wrong_usage_exits_with_2(arguments):
    result = run(*arguments)

    assert (result.exit_code, result.stdout) == (2, "")
    assert "Error" in result.stderr


def test_a_corrupt_archive_is_named_and_alone_it_is_an_unreadable_path(tmp_path):
    archive = tmp_path / "model.zip"
    archive.write_bytes(b"PK\x03\x04" + bytes(60))

    alone, with_text = run(archive), run(archive, FAULT)

    assert (alone.exit_code, with_text.exit_code) == (2, 1)
    assert "skipped: `model.zip`" in alone.stdout
    assert "skipped: `model.zip`" in with_text.stdout


def test_a_bad_download_origin_is_told_in_a_sentence():
    result = run("--download", QUIET, env={"ONNX_TRIAGE_EXTRA_DOWNLOAD_ORIGINS": "ghe.example"})

    assert result.exit_code == 2
    assert "ONNX_TRIAGE_EXTRA_DOWNLOAD_ORIGINS: must list origins" in result.stderr


def test_an_archive_whose_model_was_read_is_not_an_unreadable_path(tmp_path):
    link = tarfile.TarInfo("latest")
    link.type = tarfile.SYMTYPE
    with tarfile.open(tmp_path / "all.tar", "w") as archive:
        archive.add(write_model("ok_old_opset", tmp_path), "model.onnx")
        archive.addfile(link)

    result = run("--no-run", tmp_path / "all.tar")

    assert result.exit_code == 0
    assert "is a link" in result.stdout


def test_an_empty_current_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    result = run(".")

    assert result.exit_code == 2
    assert "skipped: `.`" in result.stdout
