import pytest

from diagnostics.data import limits
from diagnostics.data.kernels import Kernel, domain_of, is_on_record, releases
from diagnostics.data.operators import operator
from diagnostics.data.tables import table
from diagnostics.versions import series
from scripts import update_runtime_tables as script


def test_where_has_never_had_a_bool_kernel_on_cpu_or_cuda():
    for provider in ("cpu", "cuda"):
        where = Kernel("Where", provider=provider)
        assert all("float" in where.types(at) for at in releases(provider))
        assert not any("bool" in where.types(at) for at in releases(provider))
    assert Kernel("Where", provider="dml").first_release("bool") == "1.13"


def test_types_follow_the_release():
    assert "int8" not in Kernel("Where", 16).types("1.30.0")
    assert Kernel("Where", 16).first_release("int8") == "1.31"


def test_an_open_ended_kernel_does_not_serve_a_later_schema():
    assert Kernel("Conv", 11, "cuda").constraints("1.22")
    assert Kernel("Conv", 22, "cuda").constraints("1.22") is None


def test_what_is_not_on_record_is_not_guessed():
    assert not is_on_record("9.0.0")
    assert limits.limits_of("9.0.0") is None
    assert limits.first_release(opset=99) is None
    assert Kernel("Relu", provider="qnn").first_release() is None
    assert domain_of("NoSuchOp") is None


def test_first_release_meets_every_limit():
    assert limits.first_release(ir=10).release == "1.18"
    assert limits.first_release(ir=10, opset=22).release == "1.21"
    assert limits.first_release(ir=10, package="onnx").release == "1.16"


def test_operator_versions_and_types():
    assert operator("Trilu").version_at(13) is None
    assert operator("Reshape").version_at(18) == 14
    assert operator("Clip").first_opsets("input")["int64"] == 12
    assert operator("Upsample").deprecated == 10


def test_the_table_agrees_with_the_installed_runtime():
    dump = script.installed_dump()
    if not is_on_record(dump["onnxruntime"]):
        pytest.skip("this onnxruntime is newer than the table")
    installed = {}
    script.add_dump(installed, dump)
    stored = script.unpack(table("kernels"))
    name = series(dump["onnxruntime"])

    def of_where(facts):
        return {fact for fact in facts if fact.op == "Where"}

    # Other processors register a few more kernels, so one portable operator is compared.
    assert of_where(installed["cpu"][name]) == of_where(stored["cpu"][name]) != set()


def test_a_kernel_that_is_dropped_and_comes_back_keeps_its_gap():
    registry = {}
    for version, types in [("1.1", ["int8", "float"]), ("1.2", ["float"]), ("1.10", ["int8"])]:
        ops = {"Abs": [{"since": 6, "until": None, "types": {"T": types}}]}
        providers = {"CPUExecutionProvider": {"ai.onnx": ops}}
        script.add_dump(registry, {"onnxruntime": version, "providers": providers})

    packed = script.pack(registry)

    assert packed["kernels"]["cpu"]["ai.onnx"]["Abs"] == [
        [6, None, "T", "1.1", "1.2", "float"],
        [6, None, "T", "1.1", "1.1", "int8"],
        [6, None, "T", "1.10", None, "int8"],
    ]
    assert script.unpack(packed) == registry
