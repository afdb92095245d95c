"""Writing so that a kill or a power cut leaves the old content or the new."""

import os
from pathlib import Path

from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed


def write_atomically(path: Path, content: bytes) -> None:
    new = path.with_name(f"{path.name}.new")
    try:
        new.write_bytes(content)
        sync(new)
        _replace(new, path)
    finally:
        new.unlink(missing_ok=True)
    sync(path.parent)


@retry(retry=retry_if_exception_type(PermissionError), stop=stop_after_delay(2), wait=wait_fixed(0.01), reraise=True)
def _replace(new: Path, path: Path) -> None:
    """Windows refuses for the instant in which a reader has the old file open."""
    new.replace(path)


def sync(path: Path) -> None:
    """Make it survive a power cut. Windows cannot open a folder, and flushes only what is open for writing."""
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
