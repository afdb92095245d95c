"""A small pool of workers, each watched for time and memory while it runs a query."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, LifoQueue

import psutil

from corpus.errors import FileError, LitLatticeError, RequestError
from queries.sparql.messages import Limits, Query, Reply, Task, receive, send

WORKERS = 2

_WATCH_SECONDS = 0.01
_WAIT_SECONDS = 2  # for a free worker; a longer queue would tie up the threads that serve searches


class BusyError(LitLatticeError):
    pass


class _Worker:
    def __init__(self) -> None:
        # -P keeps a folder called "queries" in the working directory from being imported.
        command = [sys.executable, "-P", "-m", "queries.sparql.worker"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._reason = ""

    def ask(self, task: Task) -> Reply:
        assert self.process.stdin and self.process.stdout
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(task.limits, done), daemon=True)
        watcher.start()
        reply = None
        try:
            with suppress(BrokenPipeError):
                send(self.process.stdin, task)
            reply = receive(self.process.stdout, Reply)
        finally:
            done.set()
            watcher.join()
            if reply is None or self._reason:
                self.close()
        return reply or Reply(error=self._reason or "The query crashed the engine. Is it nested very deeply?")

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def _watch(self, limits: Limits, done: threading.Event) -> None:
        deadline = time.monotonic() + limits.seconds
        with suppress(psutil.NoSuchProcess):
            while not self._reason and not done.wait(_WATCH_SECONDS):
                if time.monotonic() > deadline:
                    self._reason = f"The query ran past {limits.seconds:g} s. Put its most selective pattern first."
                elif self._memory() > limits.memory_bytes:
                    self._reason = f"The query needed more than {limits.memory_bytes // 10**6:,} MB. Narrow it."
            if self._reason:
                self.process.kill()

    def _memory(self) -> int:
        process = psutil.Process(self.process.pid)
        # On Windows, a virtual environment's python is a launcher with the interpreter as its child.
        family = [process, *process.children()] if sys.platform == "win32" else [process]
        return sum(member.memory_info().rss for member in family)


class SparqlRunner:
    """Workers start when first needed."""

    def __init__(self, limits: Limits | None = None) -> None:
        self._limits = limits or Limits()
        self._idle: LifoQueue[_Worker | None] = LifoQueue()
        for _ in range(WORKERS):
            self._idle.put(None)

    def run(self, store: Path, query: Query) -> Reply:
        if len(query.text) > self._limits.query_characters:
            raise RequestError(f"The query is longer than {self._limits.query_characters:,} characters.")
        try:
            worker = self._idle.get(timeout=_WAIT_SECONDS)
        except Empty:
            raise BusyError("Other SPARQL queries are running. Try again in a moment.") from None
        try:
            if worker is None or worker.process.poll() is not None:
                worker = _Worker()
            reply = worker.ask(Task(str(store), query, self._limits))
        finally:
            self._idle.put(worker)
        if reply.is_stores_fault:
            raise FileError(store, f"the store cannot be read ({reply.error}). Restore a backup.")
        if reply.error:
            raise RequestError(reply.error)
        return reply

    def close(self) -> None:
        for worker in list(self._idle.queue):
            if worker and worker.process.returncode is None:
                worker.close()
