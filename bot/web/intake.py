"""Stores deliveries through one writer, so that those which arrive together share one commit."""

from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue

from bot.jobs.job import Job
from bot.jobs.store import JobStore


class Intake:
    def __init__(self, store: JobStore) -> None:
        self._store = store
        self._waiting: SimpleQueue[tuple[Job, Future[bool]]] = SimpleQueue()
        self._writer = ThreadPoolExecutor(1)

    def submit(self, job: Job) -> Future[bool]:
        """Whether the job was new, known once it is on disk."""
        future: Future[bool] = Future()
        self._waiting.put((job, future))
        self._writer.submit(self._write)
        return future

    def _write(self) -> None:
        waiting = [self._waiting.get() for _ in range(self._waiting.qsize())]
        batch = {future: job for job, future in waiting if future.set_running_or_notify_cancel()}
        if not batch:
            return
        try:
            results = self._store.add_all(batch.values())
        except Exception as error:
            for future in batch:
                future.set_exception(error)
        else:
            for future, is_new in zip(batch, results, strict=True):
                future.set_result(is_new)
