"""What to do about an event, in three phases: `decide`, `examine`, `publish`.

None needs a database. The service runs each as a durable step, at least once, so `decide` and
`publish` must be safe to repeat. Both let `GitHubError` through: the caller knows how to wait.
"""

from bot.events import Event
from bot.examine import examine
from bot.github.comments import REPLY, keep_comment
from bot.settings import Settings
from bot.task import Context, Outcome, Task
from diagnostics.options import IssueText
from diagnostics.render.markdown import render_reply
from diagnostics.report import Report


def handle(event: Event, context: Context, settings: Settings) -> Outcome:
    """All three phases at once, for a caller with no job queue."""
    decision = decide(event, context)
    if isinstance(decision, Outcome):
        return decision
    return publish(decision, examine(decision, settings), context)


def decide(event: Event, context: Context) -> Task | Outcome:
    """A task if the issue should be diagnosed now. Anything quicker is done here."""
    issue = context.repository.issue(event.number)
    if issue.is_locked or not issue.is_open:
        return Outcome(kind="skipped", detail="The issue is closed or locked.")
    return Task(
        number=issue.number, requester=event.sender, texts=(IssueText(issue.body, issue.title),)
    )


def publish(task: Task, report: Report, context: Context) -> Outcome:
    """Show the report. Called again, maybe much later, when a GPU runner has added to it."""
    reply = render_reply(report)
    if not reply:
        return Outcome(kind="silent", detail="There was nothing useful to say.")
    change, comment = keep_comment(context.repository, task.number, REPLY, reply)
    rule = report.findings[0].rule if report.cause else None
    return Outcome(kind=change, reply_url=comment.url, rule=rule)
