"""Picks the smallest changes to a Python environment after which the CUDA provider loads."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from diagnostics.fixes.setup import tables
from diagnostics.fixes.setup.machine import Build, Machine
from diagnostics.fixes.setup.tables import Release
from diagnostics.versions import major, release

# Where nothing else decides: the widest range of drivers, GPUs and Pythons comes first.
_USUAL_MAJORS = (12, 13, 11)
_TURING = (7, 5)
_CUDNN_BEFORE_TURING = "<9.11"


class Loading(Enum):
    """How the runtime comes to find its libraries."""

    SYSTEM = auto()  # They are installed on the machine already.
    PRELOAD = auto()
    SEARCH_PATH = auto()


@dataclass(frozen=True, kw_only=True)
class Plan:
    build: Build
    requirements: tuple[str, ...]
    loading: Loading
    releases: tuple[Release, ...] = ()  # Any of these replaces the runtime. None: it stays.
    torch_series: tuple[str, ...] = ()  # Any of these must replace torch.


def solve(machine: Machine, build: Build, *, lacks_only_cudnn: bool = False) -> list[Plan]:
    """At most two plans, the better first: keep the runtime, or switch to one that fits."""
    keep = _keep(machine, build.completed(), lacks_only_cudnn)
    other = switch(machine, build)
    if not (keep and other):
        return [plan for plan in (keep, other) if plan]
    if other.build != keep.build:
        fits_toolkit = other.build.cuda == major(machine.cuda)
        # With no sign of CUDA 11, its old cuDNN wheel may overwrite that of an unmentioned torch.
        is_outdated = keep.build.cuda == 11 and not machine.cuda
        return [other, keep] if fits_toolkit or is_outdated else [keep, other]
    if keep.loading is Loading.PRELOAD or other.loading is Loading.SEARCH_PATH:
        return [keep]
    # An unknown release may be one with extras, which spare the reporter a search path.
    return [keep, other] if machine.onnxruntime else [other, keep]


def switch(machine: Machine, build: Build | None = None) -> Plan | None:
    """The published releases that suit the machine best, with the libraries that they need."""
    torch_fits = machine.torch and machine.torch == Build(machine.torch.cuda).completed()
    if machine.torch and torch_fits:
        preferred = [machine.torch.cuda]
    elif machine.torch:
        preferred = []
    else:
        wanted = build.completed().cuda if build else None
        # The last CUDA 11 release is old: it is chosen only for a machine that has CUDA 11.
        preferred = [major(machine.cuda), wanted if wanted != 11 else None]
    majors = (cuda for cuda in (*preferred, *_USUAL_MAJORS) if cuda)
    plans = (_switch_to(machine, run) for cuda in majors if (run := usable_releases(machine, cuda)))
    # A plan is of no use if torch must move to a build that the machine's Python has no wheel for.
    return next((x for x in plans if x.torch_series or machine.torch in (None, x.build)), None)


def usable_releases(machine: Machine, cuda: int) -> tuple[Release, ...]:
    """The newest unbroken run of releases for a CUDA major that suit the machine."""
    run: list[Release] = []
    for row in reversed(tables.releases() if machine.can_run(cuda) else ()):
        has_wheel = machine.python in row.pythons if machine.python else bool(row.pythons)
        gpu = machine.gpu
        has_code = not (gpu and gpu.with_code) or gpu.runs(row.version, machine.os)
        if row.cuda == cuda and has_wheel and has_code and not row.avoid:
            run.append(row)
        elif run:
            break
    return tuple(reversed(run))


def _keep(machine: Machine, build: Build, lacks_only_cudnn: bool) -> Plan | None:
    if not (build.cuda and tables.cuda_wheels(build.cuda) and machine.can_run(build.cuda)):
        return None
    if machine.torch and machine.torch != build:
        return None  # The cuDNN wheels all write the same files, so torch's would be overwritten.
    row = tables.find_release(machine.onnxruntime) if machine.default_build == build else None
    if row and (row.avoid or (machine.gpu and machine.gpu.runs(row.version, machine.os) is False)):
        return None
    if row and row.extras and (not machine.python or machine.python in row.pythons):
        pin = row.version if row.version == machine.onnxruntime else f"{row.series}.*"
        requirements = (f"onnxruntime-gpu[cuda,cudnn]=={pin}", *_beside_extras(machine, build))
        return Plan(build=build, requirements=requirements, loading=Loading.PRELOAD)
    if build.cuda > 12 or (build.cudnn or 0) < 8:
        return None
    libraries = _libraries(machine, build, lacks_only_cudnn and major(machine.cuda) == build.cuda)
    kept_torch = ["torch"] if machine.torch else []
    return Plan(build=build, requirements=(*libraries, *kept_torch), loading=Loading.SEARCH_PATH)


def _switch_to(machine: Machine, run: tuple[Release, ...]) -> Plan:
    build = Build(run[-1].cuda, run[-1].cudnn)
    moves_torch = machine.torch is not None and machine.torch != build
    series = torch_series(build, machine.python) if moves_torch else ()
    with_extras = tuple(row for row in run if row.extras)
    installed = Build(major(machine.cuda), major(machine.cudnn))

    if installed == build and not machine.torch and not _is_before_turing(machine):
        loading, beside = Loading.SYSTEM, []
    elif with_extras:
        run, loading, beside = with_extras, Loading.PRELOAD, _beside_extras(machine, build)
    else:
        loading, beside = Loading.SEARCH_PATH, _libraries(machine, build)
        beside += ["torch"] if machine.torch else []
    if run[-1].numpy_1:
        run, beside = run[-1:], [*beside, "numpy<2"]
    if moves_torch:
        beside.remove("torch")
        # Elsewhere the default torch wheel has no CUDA, so the advice sends them to PyTorch's page.
        if machine.os == "linux" and series:
            beside.append(f"torch>={series[0]},<{_after(series[-1])}")

    extras = "[cuda,cudnn]" if loading is Loading.PRELOAD else ""
    requirements = (f"onnxruntime-gpu{extras}{specifier(run)}", *beside)
    return Plan(
        build=build, requirements=requirements, loading=loading, releases=run, torch_series=series
    )


def specifier(run: Sequence[Release]) -> str:
    if len(run) == 1:
        return f"=={run[0].version}"
    rows = tables.releases()
    later = rows[rows.index(run[-1]) + 1 :]
    end = f",<{later[0].version.removesuffix('.0')}" if later else ""
    if later and later[0].series != run[-1].series:
        end = f",<{_after(run[-1].series)}"
    return f">={run[0].version.removesuffix('.0')}{end}"


def _after(series: str) -> str:
    first, second = release(series)
    return f"{first}.{second + 1}"


def torch_series(build: Build, python: int | None) -> tuple[str, ...]:
    """Those whose default wheel is this build, and that have one for the Python if it is known."""
    names = tuple(name for name, pair in tables.torch_builds().items() if Build(*pair) == build)
    span = (tables.wheel_spans("torch", "linux-x86_64") or {}).get(python or 0)
    return tuple(name for name in names if not span or tables.has_wheel(span, name))


def _is_before_turing(machine: Machine) -> bool:
    return machine.gpu is not None and release(machine.gpu.capability) < _TURING


def _beside_extras(machine: Machine, build: Build) -> list[str]:
    """Naming torch in the same command makes pip respect the library versions that it pins."""
    old_cudnn = [_cudnn_wheel(machine, build)] if _is_before_turing(machine) else []
    return [*old_cudnn, "torch"] if machine.torch else old_cudnn


def _cudnn_wheel(machine: Machine, build: Build) -> str:
    if build.cudnn == 8:
        return f"nvidia-cudnn-cu{build.cuda}<9"
    versions = f">=9,{_CUDNN_BEFORE_TURING}" if _is_before_turing(machine) else f"~={build.cudnn}.0"
    return f"nvidia-cudnn-cu{build.cuda}{versions}"


def _libraries(machine: Machine, build: Build, only_cudnn: bool = False) -> list[str]:
    cuda = [] if only_cudnn else tables.cuda_wheels(build.cuda or 0)
    return [*cuda, _cudnn_wheel(machine, build)]
