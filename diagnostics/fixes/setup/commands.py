"""Commands in the reporter's installer and shell."""

from diagnostics.fixes.setup.machine import Machine
from diagnostics.fixes.steps import python, shell
from diagnostics.report import Step

PRELOAD = python("import onnxruntime\n\nonnxruntime.preload_dlls()  # Before the first session.")


def _python(machine: Machine) -> list[str]:
    if machine.installer == "poetry":
        return ["poetry", "run", "python"]
    return [machine.interpreter]


def _pip(machine: Machine) -> list[str]:
    return ["uv", "pip"] if machine.installer == "uv" else [*_python(machine), "-m", "pip"]


def install(machine: Machine, *arguments: str) -> Step:
    return shell([*_pip(machine), "install", *arguments], machine.os)


def uninstall(machine: Machine, *packages: str) -> Step:
    yes = [] if machine.installer == "uv" else ["-y"]
    return shell([*_pip(machine), "uninstall", *yes, *dict.fromkeys(packages)], machine.os)


def replace_runtime(machine: Machine, *requirements: str, also: str = "") -> tuple[Step, Step]:
    """All onnxruntime packages write to one folder, so removing one damages the others."""
    removed = ["onnxruntime", "onnxruntime-gpu", *machine.runtime_packages, *also.split()]
    return uninstall(machine, *removed), install(machine, *requirements)


def run_python(machine: Machine, program: str) -> Step:
    """The program must hold no quotes and nothing that a shell expands."""
    start = shell([*_python(machine), "-c"], machine.os)
    return Step(start.language, f'{start.code} "{program}"')


def expose_nvidia_wheels(machine: Machine) -> Step:
    """Puts the libraries of the installed `nvidia-*` wheels on the loader's search path."""
    folder, separator = ("bin", ";") if machine.os == "windows" else ("lib", ":")
    folders = (
        f'{" ".join(_python(machine))} -c "import glob, nvidia; '
        f"print(*glob.glob(nvidia.__path__[0] + '/*/{folder}'), sep='{separator}')\""
    )
    if machine.os == "windows":
        return Step("powershell", f'$env:PATH = ({folders}) + ";$env:PATH"')
    return prepend_library_path(f"$({folders})")


def prepend_library_path(folder: str) -> Step:
    return Step(
        "shell", f'export LD_LIBRARY_PATH="{folder}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"'
    )
