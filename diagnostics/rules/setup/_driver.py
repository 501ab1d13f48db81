"""Reads CUDA failure 35, which means a driver that is too old and also no driver at all."""

from dataclasses import dataclass

from diagnostics.facts.facts import Facts
from diagnostics.facts.prose import complaint
from diagnostics.facts.signature import Event, Signature
from diagnostics.fixes.setup.machine import Build, Machine
from diagnostics.report import Basis
from diagnostics.rules.setup._cuda_load import build_of
from diagnostics.rules.setup._reading import machine_of, onnx_error
from diagnostics.versions import major

_INSUFFICIENT = Signature(
    r"CUDA failure 35\b",
    r"CUDA driver version is insufficient",
    r"cudaErrorInsufficientDriver",
    r"CUDA initialization failure with error:? 35\b",
)
_SAID_TOO_OLD = Signature(
    r"(?:nvidia|cuda|gpu) driver (?:version )?(?:is |was )?(?:too old|outdated|insufficient)",
    r"驱动(?:版本)?[过太](?:低|旧|老)",
)
_NO_GPU = Signature(
    r"(?:without|has no|have no|n't have|not have|with no|there is no) (?:an? |any )?(?:nvidia |"
    r"dedicated )?gpu",
    r"\bcpu[ -]only (?:machine|server|host|instance|node|system|environment|runtime)",
    r"NVIDIA Driver was not detected",
    r"nvidia-smi\W? (?:command )?not found",
    r"Found no NVIDIA driver",
)


@dataclass(frozen=True)
class DriverState:
    event: Event
    machine: Machine
    build: Build
    is_too_old: bool  # Otherwise it is out of the process's reach.
    basis: Basis


def insufficient_driver(facts: Facts) -> DriverState | None:
    if not (event := onnx_error(facts, _INSUFFICIENT) or complaint(facts, _SAID_TOO_OLD)):
        return None
    machine = machine_of(facts, event)
    build = build_of(facts, machine)
    needed = build.cuda or major(machine.cuda)
    if facts.find(_NO_GPU):
        is_too_old, basis = False, Basis.CERTAIN
    elif event.described:
        is_too_old, basis = True, Basis.LIKELY
    elif machine.driver_cuda and needed:
        is_too_old, basis = machine.driver_cuda < needed, Basis.CERTAIN
    elif machine.driver_cuda:
        is_too_old, basis = machine.driver_cuda < 12, Basis.LIKELY
    else:
        # Only a report that mentions a GPU or a toolkit suggests that there is a driver at all.
        is_too_old, basis = bool(machine.gpu or machine.cuda), Basis.LIKELY
    return DriverState(event, machine, Build(needed, build.cudnn), is_too_old, basis)
