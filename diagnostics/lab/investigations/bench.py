"""Measures what makes a model faster or slower, and tells a difference from noise."""

import contextlib
import math
import platform
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from diagnostics.lab.investigations import hardware
from diagnostics.lab.investigations.inquiry import CannotInvestigate, Inquiry
from diagnostics.lab.investigations.result import Table
from diagnostics.lab.investigations.timings import (
    ColdStarts,
    OperatorCost,
    Spread,
    Timing,
    Variant,
    is_real_difference,
    noise,
    ratio,
)
from diagnostics.lab.investigations.trials import OutOfTime, Side
from diagnostics.lab.investigations.wording import LEVELS, inputs_name, side_name
from diagnostics.lab.lab import TaskFailed
from diagnostics.model_wording import count
from diagnostics.quoting import code, join_words

_USUAL_SIZES = {"BATCH": 1, "LENGTH": 128, "SPATIAL": 224}
_CONTROL, _STATIC, _FUSED = "baseline, second session", "fixed shapes", "transformer optimizer"
_MOST_THREADS = 16
_ENOUGH_ROUNDS = 8  # With fewer, no difference can pass the sign test.
_MEMORY_PER_BYTE = 3  # What a session may take, for each byte of its weights.
_MAX_FUSED_BYTES = 1 << 30


def bench(inquiry: Inquiry) -> None:
    _choose_inputs(inquiry)
    result, cores = inquiry.result, hardware.usable_cores()
    baseline = Variant(replace(inquiry.side, threads=min(cores, _MOST_THREADS)), inquiry.inputs)
    machine = {"cpu": hardware.processor(), "cores": cores, "os": platform.system()}
    if baseline.side.provider == "cuda":
        machine["gpu"] = hardware.gpu()
    result.facts |= {"hardware": machine, "baseline": None, "variants": [], "operators": []}

    variants = dict(_variants(inquiry, baseline))
    timings: dict[str, Timing] = {}
    try:
        for heat, later in _heats(inquiry, list(variants)):
            inquiry.progress(f"Timing the baseline and {count(len(heat), 'other setting')}")
            field = tuple(variants[name] for name in heat)
            budget = inquiry.budget.share(0.7 / (1 + later))
            with contextlib.suppress(OutOfTime):
                raced = inquiry.call(
                    "stopwatch:race", tuple[Timing, ...], budget, baseline=baseline, variants=field
                )
                timings |= zip(heat, raced, strict=False)
    finally:
        _report_times(inquiry, baseline, timings, machine)
    _add_cold_starts(inquiry, baseline)
    _add_operators(inquiry, baseline)
    measured = (timings.get(name, Timing()) for name in variants)
    if any(len(each.own) < _ENOUGH_ROUNDS and not each.failure for each in measured):
        raise OutOfTime


def _choose_inputs(inquiry: Inquiry) -> None:
    """The lab's own sizes are made to find faults, and are too small to say much about speed."""
    inquiry.choose_inputs(failing=False)
    small, asked = inquiry.inputs, dict(inquiry.request.sizes)
    free = [(name, role) for name, role, _ in inquiry.fed.dimensions if role in _USUAL_SIZES]
    if free and not inquiry.fed.attached:
        roles = {role: asked[name] for name, role in free if name in asked}
        usual = {name: (_USUAL_SIZES | roles)[role] for name, role in free}
        inquiry.use(replace(small, sizes=tuple((usual | asked).items())))
        if inquiry.observe(inquiry.side).failure:
            inquiry.use(small)
    if inquiry.fed.refusal:
        raise CannotInvestigate(f"The model could not be run: {inquiry.fed.refusal}.")
    if failure := inquiry.observe(inquiry.side).failure:
        raise CannotInvestigate(f"On {inputs_name(inquiry)} the model {failure.describe()}.")


def _variants(inquiry: Inquiry, baseline: Variant) -> Iterator[tuple[str, Variant]]:
    def changed(**settings: Any) -> Variant:
        return replace(baseline, side=replace(baseline.side, **settings))

    yield _CONTROL, baseline
    if inquiry.outline.dynamic_inputs:
        yield _STATIC, replace(baseline, static=True)
    sizes = {name: size for name, _, size in inquiry.fed.dimensions}
    lengths = {n: s // 4 for n, role, s in inquiry.fed.dimensions if role == "LENGTH" and s >= 32}
    if lengths and not inquiry.fed.attached:  # What padding to a fixed length costs.
        usual = {n: sizes[n] for n, role, _ in inquiry.fed.dimensions if role != "TOTAL"}
        shorter = replace(baseline.inputs, sizes=tuple((usual | lengths).items()))
        yield "a quarter of the length", replace(baseline, inputs=shorter)
    for level, name in LEVELS.items():
        if level != baseline.side.level:
            yield code(name), changed(level=level)
    most = baseline.side.threads
    for threads in sorted({1, most // 4, most // 2} - {0, most}):
        yield count(threads, "thread"), changed(threads=threads)
    if fused := _fused(inquiry):
        yield _FUSED, changed(model=fused.model)


def _fused(inquiry: Inquiry) -> Side | None:
    """The model after onnxruntime's transformer optimizer, if that gives the same outputs."""
    ops = {use.op for use in inquiry.outline.operators}
    if not (
        {"Softmax", "MatMul", "Transpose"} <= ops and ops & {"LayerNormalization", "ReduceMean"}
    ):
        return None
    notices, side = (
        inquiry.result.notices,
        replace(inquiry.side, model=inquiry.lab.folder / "fused"),
    )
    if _weight_bytes(inquiry) > _MAX_FUSED_BYTES:
        notices.append("The transformer optimizer was not tried: the model is over 1 GB.")
        return None
    inquiry.progress("Running onnxruntime's transformer optimizer")
    try:
        paths = {"model": inquiry.side.model, "target": side.model}
        budget = inquiry.budget.share(0.3)
        fused = inquiry.call("stopwatch:fuse_transformer", dict[str, int], budget, **paths)
    except (OutOfTime, TaskFailed):
        notices.append("The transformer optimizer failed on this model, or took too long.")
        return None
    if not fused:
        notices.append("The transformer optimizer found nothing to fuse.")
    elif inquiry.observe(side).failure or inquiry.differ(inquiry.side, side):
        notices.append("The transformer optimizer's model fails, or gives other outputs.")
    else:
        made = join_words(f"{number} {code(op)}" for op, number in list(fused.items())[:8])
        notices.append(f"The transformer optimizer made {made} nodes.")
        return side
    return None


def _weight_bytes(inquiry: Inquiry) -> int:
    return inquiry.model.size + sum(file.needed for file in inquiry.outline.data_files)


def _heats(inquiry: Inquiry, names: list[str]) -> Iterator[tuple[list[str], int]]:
    """As many sessions as fit in memory beside the baseline's, and how many such heats follow."""
    fitting = inquiry.lab.limits.memory_bytes // (_MEMORY_PER_BYTE * _weight_bytes(inquiry))
    size = max(fitting - 1, 1)
    heats = [names[start : start + size] for start in range(0, len(names), size)]
    return zip(heats, reversed(range(len(heats))), strict=True)


def _report_times(
    inquiry: Inquiry, baseline: Variant, timings: dict[str, Timing], machine: dict[str, Any]
) -> None:
    result = inquiry.result
    for name, timing in timings.items():
        if timing.failure:
            result.notices.append(f"With {name} the model {timing.failure.describe()}.")
    timed = {name: timing for name, timing in timings.items() if timing.own and timing.baseline}
    if not timed:
        return
    control, usual = timings.get(_CONTROL, Timing()), Spread.of(next(iter(timed.values())).baseline)
    result.facts["baseline"] = {"threads": baseline.side.threads, **_json(usual)}
    rows = [[f"baseline: {count(baseline.side.threads, 'thread')}", *_cells(usual), ""]]
    verdicts = {name: _verdict(timing, control) for name, timing in timed.items()}
    for name, timing in timed.items():
        spread, verdict = Spread.of(timing.own), verdicts[name]
        rows.append([name, *_cells(spread), _change(timing, verdict)])
        entry = {"name": name.strip("`"), "ratio": ratio(timing), "verdict": verdict}
        result.facts["variants"].append({**entry, "rounds": len(timing.own), **_json(spread)})

    result.summary = f"A warm run takes {_duration(usual.median)}."
    if _STATIC in timed and verdicts[_STATIC] == "no difference":
        result.summary += " Fixed shapes make no difference."
    elif verdicts.get(_STATIC) in ("faster", "slower"):
        result.summary += f" With fixed shapes it is {_change(timed[_STATIC], verdicts[_STATIC])}."
    rounds = min(len(timing.own) for timing in timed.values())
    where = f"{code(machine['cpu'])} ({count(machine['cores'], 'core')}, {machine['os']})"
    result.blocks.append(Table(["Setting", "Median", "Middle half", "Against the baseline"], rows))
    result.say(
        f"Measured on {side_name(baseline.side)} with {inputs_name(inquiry)},",
        f"in {count(rounds, 'interleaved round')}, on {where}"
        + (f" with {code(machine['gpu'])}." if "gpu" in machine else "."),
        f"A change under {math.expm1(noise(control)):.0%}, or one that does not hold from round",
        "to round, counts as no difference.",
    )


def _verdict(timing: Timing, control: Timing) -> str:
    if len(timing.own) < _ENOUGH_ROUNDS:
        return "too few rounds"
    if not is_real_difference(timing, control):
        return "no difference"
    return "slower" if ratio(timing) > 1 else "faster"


def _change(timing: Timing, verdict: str) -> str:
    if verdict not in ("faster", "slower"):
        return verdict
    factor = max(ratio(timing), 1 / ratio(timing))
    if factor >= 2:
        return f"{factor:.1f} times as {'fast' if verdict == 'faster' else 'slow'}"
    return f"{factor - 1:.0%} {verdict}"


def _add_cold_starts(inquiry: Inquiry, baseline: Variant) -> None:
    inquiry.progress("Timing loads and first runs")
    budget = inquiry.budget.share(0.5)
    cold = inquiry.call("stopwatch:cold_starts", ColdStarts, budget, variant=baseline)
    if cold.loads and cold.first_runs:
        load, first = Spread.of(cold.loads), Spread.of(cold.first_runs)
        inquiry.result.facts |= {"load": _json(load), "first_run": _json(first)}
        inquiry.result.say(
            "Loading takes {} ({}) and the first run {} ({}),".format(
                *_cells(load), *_cells(first)
            ),
            f"over {count(len(cold.loads), 'new session')}.",
        )


def _add_operators(inquiry: Inquiry, baseline: Variant) -> None:
    inquiry.progress("Profiling the operators")
    costs = inquiry.call(
        "stopwatch:costliest_operators", tuple[OperatorCost, ...], variant=baseline
    )
    inquiry.result.facts["operators"] = list(map(asdict, costs))
    if rows := [[code(cost.op), f"{cost.nodes:,}", f"{cost.share:.0%}"] for cost in costs[:10]]:
        inquiry.result.blocks.append(Table(["Costliest operators", "Nodes", "Share of time"], rows))


def _cells(spread: Spread) -> list[str]:
    return [_duration(spread.median), f"{_duration(spread.low)} to {_duration(spread.high)}"]


def _duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e-3)):
        if seconds >= 0.9995 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def _json(spread: Spread) -> dict[str, Any]:
    return {"median_ms": 1e3 * spread.median, "quartiles_ms": [1e3 * spread.low, 1e3 * spread.high]}
