"""A small pool of workers, each watched for time and memory while it runs a query."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from corpus.errors import FileError
from queries.sparql.messages import Limits, Query, Refusal, RefusedError, Reply, Task, receive, send

WORKERS = 2
# A waiting query holds one of the server's threads, so only so many may wait, and only behind a queue that moves.
MAX_WAITING = 32
PATIENCE_SECONDS = 5

_WATCH_SECONDS = 0.01
# Searches come first when the cores are all in use. Only Windows has the constant; the others take a niceness.
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


class _Worker:
    def __init__(self) -> None:
        # -P keeps a folder called "queries" in the working directory from being imported.
        command = [sys.executable, "-P", "-m", "queries.sparql.worker"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._reason = ""
        with suppress(psutil.Error):
            psutil.Process(self.process.pid).nice(_LOW_PRIORITY)

    def ask(self, task: Task) -> Reply:
        assert self.process.stdin and self.process.stdout
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(task.limits, done), daemon=True)
        watcher.start()
        reply = None
        try:
            with suppress(OSError):
                send(self.process.stdin, task)
            reply = receive(self.process.stdout, Reply)
        finally:
            done.set()
            watcher.join()
            # What a worker has not given back would count against the next query.
            if reply is None or self._reason or self._memory() > task.limits.memory_bytes / 2:
                self.close()
        crash = "The query crashed the engine. Is it nested very deeply?"
        return reply or Reply(refusal=Refusal.STOPPED, reason=self._reason or crash)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def _watch(self, limits: Limits, done: threading.Event) -> None:
        deadline = time.monotonic() + limits.seconds
        while not self._reason and not done.wait(_WATCH_SECONDS):
            if time.monotonic() > deadline:
                self._reason = f"The query ran past {limits.seconds:g} s. Put its most selective pattern first."
            elif self._memory() > limits.memory_bytes:
                self._reason = f"The query needed more than {limits.memory_bytes // 10**6:,} MB. Narrow it."
        if self._reason:
            self.process.kill()

    def _memory(self) -> int:
        try:
            process = psutil.Process(self.process.pid)
            # On Windows, a virtual environment's python is a launcher with the interpreter as its child.
            family = [process, *process.children()] if sys.platform == "win32" else [process]
            return sum(member.memory_info().rss for member in family)
        except psutil.NoSuchProcess:
            return 0


class SparqlRunner:
    """Workers start when first needed."""

    def __init__(self, limits: Limits | None = None) -> None:
        self._limits = limits or Limits()
        self._idle: list[_Worker] = []
        self._turns = threading.Semaphore(WORKERS)
        self._places = threading.Semaphore(WORKERS + MAX_WAITING)
        self._last_start = time.monotonic()

    def run(self, store: Path, query: Query) -> Reply:
        if len(query.text) > (longest := self._limits.query_characters):
            raise RefusedError(Refusal.TOO_LONG, f"The query is longer than {longest:,} characters.")
        with self._turn():
            worker = self._worker()
            reply = worker.ask(Task(str(store), query, self._limits))
            self._idle.append(worker)
        if reply.refusal is Refusal.BROKEN_STORE:
            raise FileError(store, f"the store cannot be read ({reply.reason}). Run `litlattice check`.")
        if reply.refusal:
            raise RefusedError(reply.refusal, reply.reason)
        return reply

    def close(self) -> None:
        for worker in self._idle:
            if worker.process.returncode is None:
                worker.close()

    def _worker(self) -> _Worker:
        with suppress(IndexError):
            while (worker := self._idle.pop()).process.poll() is not None:
                pass
            return worker
        return _Worker()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        busy = RefusedError(Refusal.BUSY, "Other SPARQL queries are running. Try again in a moment.")
        with ExitStack() as held:
            if not self._places.acquire(blocking=False):
                raise busy
            held.callback(self._places.release)
            while not self._turns.acquire(timeout=max(self._patience(), 0)):
                if self._patience() <= 0:
                    raise busy
            held.callback(self._turns.release)
            self._last_start = time.monotonic()
            yield

    def _patience(self) -> float:
        return self._last_start + PATIENCE_SECONDS - time.monotonic()
