"""Progress bars with the time left, and short notes, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console
from rich.status import Status
from rich.table import Column
from rich.text import Text


def no_progress(count: int) -> None:
    """Stands in for a progress bar."""


class Reporter:
    def __init__(self, quiet: bool = False) -> None:
        self.console = Console(stderr=True, quiet=quiet, markup=False, highlight=False, emoji=False)

    def say(self, text: str) -> None:
        self.console.print(text, soft_wrap=True)

    def waiting(self, text: str) -> Status:
        """Shows the text in a terminal for as long as its block runs."""
        return self.console.status(Text(text), refresh_per_second=2)

    @contextmanager
    def bar(self, label: str, total: int, cached: bool = False) -> Iterator[Callable[[int], None]]:
        """Yields a function that advances the bar. Once done, the bar shows the time it took."""
        columns = [
            progress.TextColumn("{task.description}", markup=False, table_column=Column(width=32, no_wrap=True)),
            progress.BarColumn(bar_width=24),
            progress.MofNCompleteColumn(),
            progress.TextColumn("cached") if cached else progress.TimeRemainingColumn(elapsed_when_finished=True),
        ]
        with progress.Progress(*columns, console=self.console, refresh_per_second=2) as bars:
            task = bars.add_task(label, total=total)
            yield lambda count: bars.advance(task, count)
