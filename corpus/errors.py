"""Failures that the user can mend. The command line and the site show their message as it stands."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import DecodeError


class LitLatticeError(Exception):
    """The message names the thing, the place, the cause and the remedy."""


class FileError(LitLatticeError):
    """A file or download that cannot be read."""

    def __init__(self, source: object, problem: str) -> None:
        super().__init__(f"{source}: {problem}")
        self.problem = problem


class FormatError(LitLatticeError):
    """What a reader found wrong with a stream. `corpus.files.open_file` adds the file's name."""


class RequestError(LitLatticeError):
    """A question, query or parameter that cannot be answered as it was given."""


@contextmanager
def reading_own_file(path: Path) -> Iterator[None]:
    """Around reading a file that LitLattice wrote itself."""
    try:
        yield
    except (OSError, EOFError, ValueError, RuntimeError, DecodeError) as error:
        remedy = "Run `litlattice rebuild`, or restore a backup."
        raise FileError(path, f"the file is missing or damaged ({error}). {remedy}") from error
