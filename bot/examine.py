"""The slow phase of a triage: download and diagnose. It needs no GitHub credentials."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.downloads import download_links
from bot.settings import Settings
from bot.task import Task
from diagnostics.options import Options, Provider
from diagnostics.pipeline import diagnose
from diagnostics.report import Report, Skipped


def examine(task: Task, settings: Settings) -> Report:
    with job_folder(settings.work_dir) as folder:
        return diagnose_files(task, download_files(task, folder, settings), folder, settings)


@contextmanager
def job_folder(parent: Path) -> Iterator[Path]:
    """A private folder that goes, with the reporter's files, when the job ends."""
    parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=parent, prefix="job-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def download_files(task: Task, folder: Path, settings: Settings) -> list[Path | Skipped]:
    into = folder / "downloads"
    into.mkdir()
    texts = [text.body for text in task.texts]
    return download_links(texts, into, extra_origins=settings.extra_download_origins)


def diagnose_files(
    task: Task,
    files: list[Path | Skipped],
    folder: Path,
    settings: Settings,
    provider: Provider = "cpu",
) -> Report:
    options = Options(
        run=task.run,
        runtime=task.runtime,
        provider=provider,
        disabled_rules=task.disabled_rules,
        work_dir=folder,
        cache_dir=settings.cache_dir,
    )
    return diagnose([*task.texts, *files], options)
