"""Makes `diagnostics` importable in a child, whichever Python it runs.

The package's parent folder cannot go on the path. In a checkout it is not readable, and in an
installation it holds an onnxruntime that would shadow the release under test.
"""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location


class _DiagnosticsFinder:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != "diagnostics":
            return None
        from pathlib import Path

        return spec_from_file_location(name, Path(__file__).parents[3] / "__init__.py")


sys.meta_path.insert(0, _DiagnosticsFinder())
