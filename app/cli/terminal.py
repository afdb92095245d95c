"""Progress bars on standard error, or a line for each stage where that is no terminal."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from rich import progress as bars
from rich.console import Console

from corpus.progress import Progress

_WORTH_A_LINE = 0.5  # seconds
_REDRAW = 0.05


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)

    @contextmanager
    def stage(self, name: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
        columns = [
            bars.TextColumn("{task.description:<36}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
        ]
        started = drawn = time.monotonic()
        done = 0.0
        display = bars.Progress(*columns, console=self._console, transient=True)
        task = display.add_task(name, total=total)

        def advance(amount: float) -> None:
            nonlocal done, drawn
            done += amount
            if time.monotonic() > drawn + _REDRAW:
                drawn = time.monotonic()
                display.update(task, completed=done)

        with display if self._console.is_terminal else nullcontext():
            yield advance
        if (seconds := time.monotonic() - started) > _WORTH_A_LINE:
            self._console.print(f"{name:<36} {seconds:5.1f} s", style="dim")

    def note(self, message: str) -> None:
        self._console.print(message)
