"""What the fake holds, and what people can do to it."""

from dataclasses import dataclass, field
from datetime import datetime

from tests.support.fake_github import shapes


@dataclass(eq=False)
class Comment:
    issue: "Issue" = field(repr=False)
    id: int
    author: str
    body: str
    created_at: datetime
    updated_at: datetime
    reactions: list = field(default_factory=list)  # (login, content)

    def edit(self, body, by=None):
        before, self.body = self.body, body
        self.updated_at = self.issue.touch()
        self.announce("edited", by, changes={"body": {"from": before}})

    def delete(self, by=None):
        self.issue.comments.remove(self)
        self.announce("deleted", by)

    def announce(self, action, by=None, **extra):
        by = by or self.author
        return self.issue.announce(
            action, by, "issue_comment", comment=shapes.comment(self), **extra
        )


@dataclass(eq=False)
class Issue:
    repository: "Repository" = field(repr=False)
    id: int
    number: int
    title: str
    body: str | None
    author: str
    created_at: datetime
    updated_at: datetime
    is_pull_request: bool = False
    state: str = "open"
    state_reason: str | None = None
    locked: bool = False
    deleted: bool = False
    moved_to: "Issue | None" = None
    milestone: str | None = None
    assignees: list = field(default_factory=list)
    labels: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    events: list = field(default_factory=list)  # (id, kind, actor, time, label)

    @property
    def github(self):
        return self.repository.github

    @property
    def bot_comments(self):
        return [comment for comment in self.comments if comment.author in self.github.bot_logins]

    def comment(self, body, by=None):
        now = self.touch()
        comment = Comment(self, self.github.new_id(), by or self.author, body, now, now)
        self.comments.append(comment)
        self.github.comments[comment.id] = comment
        comment.announce("created")
        return comment

    def edit(self, body=None, title=None, by=None):
        changes = {}
        if body is not None:
            changes["body"], self.body = {"from": self.body or ""}, body
        if title is not None:
            changes["title"], self.title = {"from": self.title}, title
            self._record("renamed", by or self.author)
        self.touch()
        self.announce("edited", by, changes=changes)

    def label(self, name, by="maintainer"):
        name = self.repository.labels.setdefault(name.lower(), name)
        if name not in self.labels:
            self.labels.append(name)
            self._record("labeled", by, name)
            self.announce("labeled", by, label=shapes.label(self.repository, name))

    def unlabel(self, name, by="maintainer"):
        name = self.repository.labels[name.lower()]
        self.labels.remove(name)
        self._record("unlabeled", by, name)
        self.announce("unlabeled", by, label=shapes.label(self.repository, name))

    def close(self, by="maintainer", reason="completed"):
        self.state, self.state_reason = "closed", reason
        self._record("closed", by)
        self.announce("closed", by)

    def reopen(self, by="maintainer"):
        self.state, self.state_reason = "open", "reopened"
        self._record("reopened", by)
        self.announce("reopened", by)

    def lock(self, by="maintainer"):
        self.locked = True
        self._record("locked", by)
        self.announce("locked", by)

    def delete(self, by="maintainer"):
        self.deleted = True
        self.announce("deleted", by)

    def transfer(self, target, by="maintainer"):
        moved = self.moved_to = target.add_issue(self.title, self.body, self.author)
        moved.comments, self.comments = self.comments, []
        for comment in moved.comments:
            comment.issue = moved
        moved.labels = [name for name in self.labels if name.lower() in target.labels]
        new = {"new_issue": shapes.issue(moved), "new_repository": shapes.repository(target)}
        old = {
            "old_issue": shapes.issue(self),
            "old_repository": shapes.repository(self.repository),
        }
        self.announce("transferred", by, changes=new)
        moved.announce("opened", by, changes=old)
        return moved

    def announce(self, action, by=None, event="issues", **extra):
        """Send a webhook about this issue, and return the delivery."""
        if not self.github.hook_url:
            return None
        payload = {
            "action": action,
            "issue": shapes.issue(self),
            "repository": shapes.repository(self.repository),
            "sender": shapes.user(self.github, by or self.author),
            "installation": {"id": self.repository.installation},
            **extra,
        }
        return self.github.emit(event, payload)

    def touch(self):
        self.updated_at = self.github.now()
        return self.updated_at

    def _record(self, kind, actor, label=None):
        self.events.append((self.github.new_id(), kind, actor, self.touch(), label))


@dataclass(eq=False)
class Repository:
    github: object = field(repr=False)
    id: int
    name: str
    installation: int
    archived: bool = False
    private: bool = False
    issues: dict = field(default_factory=dict, repr=False)
    labels: dict = field(default_factory=dict)  # By lower-case name.
    files: dict = field(default_factory=dict)  # Path to text or bytes.
    roles: dict = field(default_factory=lambda: {"maintainer": "write"})

    def add_issue(self, title="An issue", body="", author="reporter", **fields):
        """An issue that was there before: no webhook is sent."""
        with self.github.lock:
            now, number = self.github.now(), len(self.issues) + 1
            issue = Issue(
                self, self.github.new_id(), number, title, body, author, now, now, **fields
            )
            self.issues[number] = issue
        return issue

    def open_issue(self, title="An issue", body="", author="reporter", **fields):
        issue = self.add_issue(title, body, author, **fields)
        issue.announce("opened")
        return issue

    def rename(self, name):
        """The old name goes on redirecting."""
        self.name = name
        self.github.repositories[name.lower()] = self
