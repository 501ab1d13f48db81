from tests.support.issues import LOADING_ERROR, SETUP_ERROR, UNKNOWN_ERROR, configured, said


def test_names_are_mapped_by_cause_before_family(service, github):
    repository = configured(
        github,
        "labels:\n"
        "  names: {loading: model/load, ir-version-too-new: upgrade, setup: null}\n"
        "  needs_info: more info needed\n",
    )
    bodies = LOADING_ERROR, SETUP_ERROR, UNKNOWN_ERROR
    issues = [repository.open_issue("It fails", body) for body in bodies]
    unlabelled = configured(github, "labels: {enabled: false}").open_issue("It fails", SETUP_ERROR)
    service.settle()
    assert [issue.labels for issue in issues] == [["upgrade"], [], ["more info needed"]]
    assert (len(said(unlabelled)), unlabelled.labels) == (1, [])


def test_a_label_that_a_person_removed_does_not_come_back(opened, comment):
    issue = opened(LOADING_ERROR)
    issue.unlabel("onnx:loading")
    comment(issue, "/triage rerun", by="maintainer")
    assert issue.labels == []


def test_a_label_that_a_person_added_is_not_removed(service, github, comment):
    issue = github.repository().add_issue("It fails", UNKNOWN_ERROR)
    issue.label("Needs-Info")
    issue.announce("opened")
    service.settle()
    comment(issue, LOADING_ERROR)
    assert issue.labels == ["Needs-Info", "onnx:loading"]


def test_labels_follow_a_reply_whose_job_was_interrupted(service, github, opened):
    issue = opened(LOADING_ERROR)
    github.fail("DELETE", "/labels/", status=502, times=3)
    issue.edit(SETUP_ERROR)
    service.settle()
    assert issue.labels == ["onnx:setup"]
