"""Running a per-paper stage on every core."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from typing import Any, TypeVar

from corpus.errors import LitLatticeError
from corpus.progress import Progress

Tool = TypeVar("Tool")
Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH = 500
_ITEMS_PER_WORKER = 2000  # a process takes about as long to start and warm up as these take to link
_MAX_WORKERS = 8  # each holds a few hundred megabytes of caches

_tool: Any = None  # in a worker


def in_batches(
    task: Callable[[Tool, Sequence[Item]], Result], tool: Tool, items: Sequence[Item], progress: Progress, stage: str
) -> Iterator[Result]:
    """The task's result for each batch of the items, in order. The tool is sent to each worker once."""
    batches = [items[start : start + _BATCH] for start in range(0, len(items), _BATCH)]
    workers = min(os.cpu_count() or 1, _MAX_WORKERS, len(items) // _ITEMS_PER_WORKER)
    results = _in_workers(task, tool, batches, workers) if workers > 1 else map(partial(task, tool), batches)
    with progress.stage(stage, len(items)) as advance:
        for batch, result in zip(batches, results, strict=True):
            yield result
            advance(len(batch))


def _in_workers(
    task: Callable[[Tool, Sequence[Item]], Result], tool: Tool, batches: list[Sequence[Item]], workers: int
) -> Iterator[Result]:
    # A fork would copy the store's threads' locks, and the lock on the library.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (tool, gc.get_threshold()[0]))
    try:
        yield from pool.map(partial(_run, task), batches)
    except BrokenExecutor as error:
        raise LitLatticeError("A worker process was ended, perhaps for lack of memory. Try again.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(tool: object, gc_threshold: int) -> None:
    global _tool
    _tool = tool
    gc.set_threshold(gc_threshold)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _run(task: Callable[[Any, Sequence[Item]], Result], batch: Sequence[Item]) -> Result:
    return task(_tool, batch)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
