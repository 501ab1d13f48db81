"""GitHub's limits for one account, kept in the database so that all workers obey them together."""

import time
from collections.abc import Callable
from urllib.parse import urlsplit

from bot.github.errors import RateLimitedError
from bot.jobs.database import Database, sql
from bot.settings import Settings

_HOUR = 3600


def write_caps(settings: Settings) -> dict[int, int]:
    """The most writes in so many seconds. Enterprise Server has no caps unless it is given some."""
    host = urlsplit(settings.github_api_url).hostname or ""
    is_hosted = host == "api.github.com" or host.endswith(".ghe.com")
    caps = {
        60: settings.writes_per_minute or (80 if is_hosted else 0),
        _HOUR: settings.writes_per_hour or (500 if is_hosted else 0),
    }
    return {seconds: most for seconds, most in caps.items() if most}


class SharedThrottle:
    def __init__(
        self,
        database: Database,
        account: str,
        caps: dict[int, int],
        before_write: Callable[[], None],
    ) -> None:
        self._database = database
        self._account = account
        self._caps = caps
        self._before_write = before_write

    def admit(self, verb: str) -> None:
        until = self._database.read_mark(f"hold:{self._account}")
        if time.time() < until:
            raise RateLimitedError("GitHub's rate limit has not lifted yet.", until)
        if verb != "GET":
            self._before_write()
            if self._caps:
                self._count_write()

    def hold(self, until: float) -> None:
        self._database.raise_mark(f"hold:{self._account}", until)

    def _count_write(self) -> None:
        with self._database.transaction() as connection:
            if not self._database.is_sqlite:  # There the first write below takes the lock.
                connection.execute(sql("LOCK TABLE triage_writes IN EXCLUSIVE MODE"))
            now = time.time()
            values = {"account": self._account, "now": now, "old": now - _HOUR}
            connection.execute(sql("DELETE FROM triage_writes WHERE at < :old"), values)
            query = sql("SELECT at FROM triage_writes WHERE account = :account ORDER BY at DESC")
            times = connection.scalars(query, values).all()
            caps = self._caps.items()
            free_at = max((times[n - 1] + span for span, n in caps if len(times) >= n), default=0)
            if now < free_at:
                raise RateLimitedError("GitHub's cap on new content is reached.", free_at)
            connection.execute(sql("INSERT INTO triage_writes VALUES (:account, :now)"), values)
