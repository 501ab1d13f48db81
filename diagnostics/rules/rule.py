"""What a rule is: a pure function from facts to verdicts. See docs/adding-a-rule.md."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from diagnostics.causes import Cause
from diagnostics.facts.facts import Facts
from diagnostics.facts.model import ModelFacts
from diagnostics.facts.signature import Event
from diagnostics.fixes.repairs.repair import Repair
from diagnostics.report import Basis, Evidence, Fix, Severity


@dataclass(frozen=True, kw_only=True)
class Verdict:
    title: str  # Stands alone, and names the fault.
    explanation: str
    # The first event is what the verdict explains, and decides its rank. None is left out.
    evidence: Sequence[Event | Evidence | None]
    fixes: Sequence[Fix | Repair] = ()  # The best one first: the others are folded away.
    basis: Basis = Basis.CERTAIN
    severity: Severity = Severity.ERROR  # A note is never the cause.
    model: ModelFacts | None = None  # The model that it was seen in.
    answers: bool = False  # For a note: it answers the reporter, so it is worth a reply by itself.


@dataclass(frozen=True)
class Ask:
    """A symptom is recognised, and this answer would settle it. Asked only if no cause is named."""

    question: str


Check = Callable[[Facts], Iterable[Verdict | Ask]]


@dataclass(frozen=True)
class Rule:
    name: str
    cause: Cause
    check: Check
    supersedes: tuple[str, ...]

    def overrules(self, other: "Rule") -> bool:
        return other is not self and bool({other.name, other.cause.value} & {*self.supersedes})


def rule(cause: Cause, *, supersedes: Iterable[str | Cause] = ()) -> Callable[[Check], Rule]:
    """Makes a rule, named after its file.

    `supersedes` lists the rules, or whole causes, that are only symptoms when this one holds.
    """

    def make(check: Check) -> Rule:
        name = check.__module__.rpartition(".")[2].replace("_", "-")
        return Rule(name, cause, check, tuple(map(str, supersedes)))

    return make
