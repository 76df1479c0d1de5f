"""Writing a user's files: each is replaced whole or not at all, and by one run at a time."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from pgn.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """A full disk's error names no file, and a scratch file's name would only puzzle."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete and on the disk."""
    with writing(path):
        target = Path(os.path.realpath(path))  # a link stays a link
        scratch = target.with_name(f".{target.name}.new")
        try:
            with scratch.open("wb") as file:
                with suppress(OSError):  # there may be no old file, or no modes on this disk
                    shutil.copymode(target, scratch)
                yield file
                file.flush()
                os.fsync(file.fileno())
            scratch.replace(target)
        finally:
            with suppress(OSError):
                scratch.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def locked(path: Path, wait: bool = False) -> Iterator[None]:
    """Sole use of a file or folder. The system frees the lock when its holder is killed."""
    real = Path(os.path.realpath(path))
    marker = real / ".lock" if real.is_dir() else real.with_name(f".{real.name}.lock")
    lock = FileLock(marker, timeout=-1 if wait else 0)
    with writing(path):
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"Another run is writing {path}: wait for it, or choose another name."
            ) from None
    try:
        yield
    finally:
        # While it is held: filelock tries again if it wins a lock on a file that has gone.
        with suppress(OSError):
            marker.unlink()
        lock.release()


def check_output(target: Path, source: Path) -> None:
    """Before the work, which may take hours."""
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {target}: there is no folder {target.parent}.")
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"Cannot write {target}: it is a folder or a device, not a file.")
    if source.exists() and target.samefile(source):
        raise InputError("The output would overwrite the input: give it another name.")
    if not os.access(target, os.W_OK):
        raise InputError(f"Cannot write {target}: it is read-only.")
