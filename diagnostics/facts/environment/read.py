from collections.abc import Sequence

from diagnostics.evidence.document import Document
from diagnostics.facts.environment import Environment


def read_environment(documents: Sequence[Document]) -> Environment:
    return Environment()
