"""A visitor's file, which is gone from the disk once it has been read."""

from contextlib import suppress
from pathlib import Path

from gradio.utils import get_upload_folder

from pgn import InputError, Trace
from pgn.io.attn_vis import open_trace
from pgn.io.files import read_file


def take_upload(path: str) -> str | Trace:
    """An article, or a saved trace."""
    file, uploads = Path(path).resolve(), Path(get_upload_folder()).resolve()
    if not (file.parent.parent == uploads and file.is_file()):
        raise InputError("That upload is no longer here: open the file again.")
    try:
        return open_trace(file.read_bytes()) if file.suffix.lower() == ".json" else read_file(file)
    finally:
        with suppress(OSError):
            file.unlink()
            file.parent.rmdir()
