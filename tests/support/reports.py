from diagnostics.evidence.issue import split_title
from diagnostics.pipeline import diagnose


def diagnose_text(text):
    """The report for an issue whose first line, if it starts with `# `, is its title."""
    return diagnose([split_title(text)])


def wording_of(finding):
    """All that a finding says, without the evidence that it quotes."""
    parts = [finding.title, finding.explanation]
    for fix in finding.fixes:
        parts += [fix.advice, *(step.code for step in fix.steps)]
    return "\n".join(parts)
