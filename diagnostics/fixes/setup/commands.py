"""Commands in the reporter's installer and shell."""

from diagnostics.fixes.setup.machine import Machine
from diagnostics.fixes.steps import python, shell
from diagnostics.report import Step

PRELOAD = python("import onnxruntime\n\nonnxruntime.preload_dlls()  # Before the first session.")


def _python(machine: Machine) -> str:
    return "poetry run python" if machine.installer == "poetry" else machine.interpreter


def _run(program: str, arguments: str) -> Step:
    return Step("powershell" if "\\" in program else "shell", f"{program} {arguments}")


def _pip(machine: Machine, *arguments: str) -> Step:
    """Requirements are quoted alike in every shell."""
    program = "uv pip" if machine.installer == "uv" else f"{_python(machine)} -m pip"
    return _run(program, shell(arguments).code)


def install(machine: Machine, *arguments: str) -> Step:
    return _pip(machine, "install", *arguments)


def uninstall(machine: Machine, *packages: str) -> Step:
    yes = [] if machine.installer == "uv" else ["-y"]
    return _pip(machine, "uninstall", *yes, *dict.fromkeys(packages))


def replace_runtime(machine: Machine, *requirements: str, also: str = "") -> tuple[Step, Step]:
    """All onnxruntime packages write to one folder, so removing one damages the others."""
    removed = ["onnxruntime", "onnxruntime-gpu", *machine.runtime_packages, *also.split()]
    return uninstall(machine, *removed), install(machine, *requirements)


def run_python(machine: Machine, program: str) -> Step:
    """The program must hold no quotes and nothing that a shell expands."""
    return _run(_python(machine), f'-c "{program}"')


def expose_nvidia_wheels(machine: Machine) -> Step:
    """Puts the libraries of the installed `nvidia-*` wheels on the loader's search path."""
    folder, separator = ("bin", ";") if machine.os == "windows" else ("lib", ":")
    folders = (
        f'{_python(machine)} -c "import glob, nvidia; '
        f"print(*glob.glob(nvidia.__path__[0] + '/*/{folder}'), sep='{separator}')\""
    )
    if machine.os == "windows":
        return Step("powershell", f'$env:PATH = ({folders}) + ";$env:PATH"')
    return prepend_library_path(f"$({folders})")


def prepend_library_path(folder: str) -> Step:
    return Step(
        "shell", f'export LD_LIBRARY_PATH="{folder}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"'
    )
