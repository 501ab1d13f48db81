"""GitHub's failures, sorted by what the caller should do next."""


class GitHubError(Exception):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class RefusedError(GitHubError):
    """Asking again will not help: no permission, a locked issue, an archived repository."""


class GoneError(RefusedError):
    """The thing does not exist, was deleted or transferred, or is hidden from the bot."""


class UnavailableError(GitHubError):
    """Ask again later. If the request was a write, it may or may not have happened."""


class RateLimitedError(GitHubError):
    """Nothing happened, and nothing may be asked before `retry_at` (seconds since the epoch)."""

    def __init__(self, message: str, retry_at: float, status: int | None = None) -> None:
        super().__init__(message, status)
        self.retry_at = retry_at
