"""Progress bars with the time left, and short notes, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from rich import progress
from rich.console import Console
from rich.status import Status
from rich.table import Column
from rich.text import Text


def no_progress(count: int) -> None:
    """Stands in for a progress bar."""


def clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


@dataclass
class Overall:
    """All the frames of a build."""

    total: int
    cached: int = 0
    rendered: int = 0
    began: float = field(default_factory=time.monotonic)

    def fields(self) -> dict[str, Any]:
        """For its bar. Later stages may turn out to be cached, and filters may need more codes than were planned."""
        done, pace = self.cached + self.rendered, (time.monotonic() - self.began) / max(self.rendered, 1)
        left = f"about {clock(pace * max(self.total - done, 0))} left" if self.rendered else ""
        return {"completed": done, "total": max(self.total, done), "note": left}


class _TimeOrNote(progress.TimeRemainingColumn):
    def render(self, task: progress.Task) -> Text:
        return Text(task.fields["note"]) if "note" in task.fields else super().render(task)


class Reporter:
    def __init__(self, quiet: bool = False) -> None:
        self.console = Console(stderr=True, quiet=quiet, markup=False, highlight=False, emoji=False)
        self.overall: Overall | None = None
        """While set, it is shown under each stage's bar."""

    def say(self, text: str) -> None:
        self.console.print(text, soft_wrap=True)

    def waiting(self, text: str) -> Status:
        """Shows the text in a terminal for as long as its block runs."""
        return self.console.status(Text(text), refresh_per_second=2)

    @contextmanager
    def bar(self, label: str, total: int, cached: int = 0, frames_each: int = 0) -> Iterator[Callable[[int], None]]:
        """Yields a function that advances the bar from `cached`. Once done, the bar shows the time it took."""
        columns = [
            progress.TextColumn("{task.description}", markup=False, table_column=Column(width=28, no_wrap=True)),
            progress.BarColumn(bar_width=16),
            progress.MofNCompleteColumn(),
            _TimeOrNote(elapsed_when_finished=True),
        ]
        overall = self.overall or Overall(0)
        overall.cached += cached * frames_each
        with progress.Progress(*columns, console=self.console, refresh_per_second=2) as bars:
            note: dict[str, Any] = {"note": "cached"} if cached == total else {}
            stage = bars.add_task(label, total=total, completed=cached, **note)
            whole = bars.add_task("All frames", visible=bool(self.overall), **overall.fields())

            def advance(count: int) -> None:
                overall.rendered += count * frames_each
                bars.advance(stage, count)
                bars.update(whole, **overall.fields())

            try:
                yield advance
            finally:
                bars.remove_task(whole)
