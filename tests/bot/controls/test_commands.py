from tests.support.issues import (
    LOADING_ERROR,
    SETUP_ERROR,
    UNKNOWN_ERROR,
    configured,
    reactions,
    said,
    writes,
    zipped_model,
)


def test_a_rerun_answers_an_old_issue_once_however_often_it_is_delivered(service, github, comment):
    issue = github.repository().add_issue("It fails", LOADING_ERROR, state="closed")
    issue.repository.roles["tria"] = "triage"  # GitHub's coarse `permission` calls this read.
    command = comment(issue, "Let me see.\n\n/triage rerun", by="tria")
    assert reactions(command) == ["eyes", "+1"]
    assert "IR version 11" in said(issue)[0]

    before = writes(issue.repository)
    command.announce("created")
    service.settle()
    assert writes(issue.repository) == before


def test_quotes_bots_and_edits_give_no_command(service, github):
    issue = github.repository().add_issue("It fails", LOADING_ERROR)
    issue.repository.roles["helper[bot]"] = "write"
    issue.comment("> /triage rerun\n\n```\n/triage rerun\n```", by="maintainer")
    issue.comment("/triage rerun", by="helper[bot]")
    with github.ago(minutes=5):
        remark = issue.comment("Hm.", by="maintainer")
    service.settle()
    remark.edit("/triage rerun")
    service.settle()
    assert writes(issue.repository) == []


def test_a_refusal_is_explained_once(service, opened, comment):
    issue = opened(LOADING_ERROR)
    commands = [comment(issue, "/triage wrong", by=name) for name in ("passer-by", "another")]
    assert [reactions(command) for command in commands] == [["confused"]] * 2
    reply, refusal = said(issue)
    assert "IR version 11" in reply
    assert "need the triage role" in refusal
    assert service.jobs_of(issue)[-1].outcome == "declined"


def test_a_typo_and_help_are_answered_once(service, github):
    issue = github.repository().add_issue()
    commands = [
        issue.comment(f"/triage {word}", by="maintainer") for word in ["rerrun", "help"] * 2
    ]
    service.settle()
    assert [reactions(command) for command in commands] == [["confused"], ["+1"]] * 2
    typo, help_text = said(issue)
    assert "Did you mean `rerun`?" in typo
    assert "`/triage wrong`" in help_text


def test_a_reporter_has_plain_reruns_within_a_quota(github, comment):
    issue = configured(github, "quotas: {reporter_reruns: 1}").add_issue("It fails", LOADING_ERROR)
    with github.ago(hours=25):
        assert reactions(comment(issue, "/triage rerun")) == ["eyes", "+1"]
    assert reactions(comment(issue, "/triage rerun cuda")) == ["confused"]
    assert reactions(comment(issue, "/triage rerun")) == ["eyes", "+1"]
    assert reactions(comment(issue, "/triage rerun")) == ["confused"]
    _, not_plain, over_quota = said(issue)
    assert "you can use a plain `/triage rerun`" in not_plain
    assert "1 in 24 hours" in over_quota


def test_stop_holds_until_a_rerun_and_a_reporter_cannot_undo_a_maintainer(opened, comment):
    issue = opened("It does not work.")
    assert reactions(comment(issue, "/triage stop")) == ["+1"]
    comment(issue, LOADING_ERROR)
    assert said(issue) == []
    comment(issue, "/triage rerun")
    assert "IR version 11" in said(issue)[0]

    comment(issue, "/triage stop", by="maintainer")
    assert reactions(comment(issue, "/triage rerun")) == ["confused"]
    assert "A maintainer has stopped the bot" in said(issue)[1]


def test_commands_count_in_the_order_of_the_comments_not_of_the_events(service, github):
    issue = github.repository().add_issue("It fails", LOADING_ERROR)
    with github.holding_deliveries() as held:
        commands = [issue.comment(f"/triage {verb}", by="maintainer") for verb in ("rerun", "stop")]
    for delivery in reversed(held):
        github.deliver(delivery)
    service.settle()
    assert said(issue) == []
    assert [reactions(command) for command in commands] == [["+1"], ["+1"]]


def test_wrong_withdraws_the_diagnosis_and_records_its_rule(service, opened, comment):
    issue = opened(LOADING_ERROR)
    issue.label("bug")
    rule = service.jobs_of(issue)[0].rule
    command = comment(issue, "/triage wrong", by="maintainer")
    assert reactions(command) == ["+1"]
    assert issue.labels == ["bug"]
    [reply] = said(issue)
    assert "was withdrawn" in reply
    assert "IR version" not in reply
    assert rule
    [miss] = [job for job in service.jobs_of(issue) if job.outcome == "withdrawn"]
    assert (miss.rule, "IR version 11" in miss.reply) == (rule, True)

    command.delete()  # Tidying up does not bring it back.
    comment(issue, SETUP_ERROR)
    assert said(issue) == [reply]
    comment(issue, "/triage rerun", by="maintainer")
    assert "cuDNN 9" in said(issue)[0]
    assert "IR version" not in said(issue)[0]


def test_wrong_records_a_finding_that_was_not_named_as_the_cause(service, github, opened, comment):
    link = github.attach("model.zip", zipped_model("where_bool"))
    issue = opened(f"{UNKNOWN_ERROR}\n{link}", configured(github, "models: {run: on-command}"))
    assert ("`Where`" in said(issue)[0], issue.labels) == (True, ["needs-info"])
    comment(issue, "/triage wrong", by="maintainer")
    assert service.jobs_of(issue)[-1].rule


def test_wrong_needs_a_diagnosis(opened, comment):
    issue = opened("It does not work.")
    assert reactions(comment(issue, "/triage wrong", by="maintainer")) == ["confused"]
    assert "no diagnosis here" in said(issue)[0]


def test_a_repository_can_narrow_or_turn_off_commands(service, github):
    narrow = configured(github, "commands: {minimum_role: maintain, reporter: false}").add_issue()
    narrow.repository.roles["boss"] = "admin"
    off = configured(github, "commands: {enabled: false}").add_issue()
    commands = [narrow.comment("/triage stop", by) for by in ("reporter", "maintainer", "boss")]
    commands.append(off.comment("/triage stop", by="maintainer"))
    service.settle()
    assert [reactions(command) for command in commands] == [["confused"], ["confused"], ["+1"], []]
