"""Fixes for native libraries that Windows cannot load."""

from diagnostics.report import Fix, Step

VISUAL_CPP = Fix(
    "Install the latest Microsoft Visual C++ Redistributable (x64), from "
    "https://aka.ms/vs/17/release/vc_redist.x64.exe or with winget, and restart the program.",
    (Step("powershell", "winget install --exact --id Microsoft.VCRedist.2015+.x64"),),
)
SYSTEM32_COPY = Fix(
    r"Windows has an old `onnxruntime.dll` of its own in `C:\Windows\System32`, which wins over "
    "`PATH`. Copy the right `onnxruntime.dll` into the same folder as the executable."
)
