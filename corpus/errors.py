"""Failures that the user can mend. The command line and the site show their message as it stands."""


class LitLatticeError(Exception):
    """The message names the thing, the place, the cause and the remedy."""


class FileError(LitLatticeError):
    """A file or download that cannot be read."""

    def __init__(self, source: object, problem: str) -> None:
        super().__init__(f"{source}: {problem}")


class FormatError(LitLatticeError):
    """What a reader found wrong with a stream. `corpus.files.open_file` adds the file's name."""


class RequestError(LitLatticeError):
    """A question, query or parameter that cannot be answered as it was given."""
