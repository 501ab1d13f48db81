"""C++ code passes a pointer to an input or output name that has been freed."""

from collections.abc import Iterator

from diagnostics.causes import Cause
from diagnostics.facts.errors.feeds import UNKNOWN_INPUT, UNKNOWN_OUTPUT
from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Signature
from diagnostics.fixes.steps import snippet
from diagnostics.report import Fix
from diagnostics.rules.rule import Verdict, rule

_EMPTY_NAME = Signature(r"(?:in|out)put name cannot be empty")
_TEMPORARY = Signature(
    r"Get(?:In|Out)putNameAllocated\([^\n]*\)\.get\(\)", r"push_back\(\w+\.get\(\)\)"
)


@rule(Cause.INPUT_NAME_MISMATCH, supersedes=["input-not-in-model", "output-not-in-model"])
def check(facts: Facts) -> Iterator[Verdict]:
    error = facts.find(UNKNOWN_INPUT) or facts.find(UNKNOWN_OUTPUT)
    if error and not (_is_garbled(error.get("name")) or facts.find(_TEMPORARY)):
        is_blank = not error.get("name").strip() and facts.environment.binding == "cpp"
        error = error if is_blank else None
    if not (error := error or facts.find(_EMPTY_NAME)):
        return
    if facts.environment.binding not in (None, "cpp"):
        return
    keep = snippet(
        "cpp",
        """
        std::vector<std::string> names;  // Must outlive Run. Do the same for the outputs.
        for (size_t i = 0; i < session.GetInputCount(); ++i)
          names.emplace_back(session.GetInputNameAllocated(i, allocator).get());
        std::vector<const char*> input_names;
        for (const auto& name : names) input_names.push_back(name.c_str());
    """,
    )
    yield Verdict(
        title="A name was freed before `Run` read it",
        explanation="`GetInputNameAllocated` and `GetOutputNameAllocated` return a smart pointer. "
        "When it goes out of scope, a `const char*` taken from it dangles.",
        evidence=[error],
        fixes=[
            Fix(
                "Copy each name into a `std::string` that stays alive, and take the pointers "
                "afterwards.",
                (keep,),
            )
        ],
    )


def _is_garbled(name: str) -> bool:
    word = name.split(" ")[0]
    is_text = (word.isascii() and word.isprintable()) or (word[:3].isascii() and word[:3].isalnum())
    return not is_text or "\ufffd" in word or word.startswith(("\\x", "??", "@"))
