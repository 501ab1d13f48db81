"""Picks the fixes that write a model out of a report."""


def model_fixes(report):
    return [fix for finding in report.findings[:1] for fix in finding.fixes if fix.output]


def verified(report):
    fix = model_fixes(report)[0]
    assert fix.status == "verified"
    return fix
