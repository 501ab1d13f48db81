import pytest

from diagnostics.lab.lab import Lab
from diagnostics.options import Options


@pytest.fixture(scope="session")
def warm_lab(tmp_path_factory):
    """One lab for every test that changes none of its settings. It reads any `tmp_path`."""
    with Lab(Options(trusted=True)) as lab:
        lab.share(tmp_path_factory.getbasetemp())
        yield lab
