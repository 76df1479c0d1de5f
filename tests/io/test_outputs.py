import subprocess
import sys

import pytest

from pgn import InputError
from pgn.io.outputs import locked, replacing, write_atomically
from tests.support import subprocess_environment

posix = pytest.mark.skipif(sys.platform == "win32", reason="links, modes and fork")


def test_a_file_is_the_old_one_until_the_new_one_is_complete(tmp_path):
    write_atomically(path := tmp_path / "a", b"old")

    def stop_halfway():
        with replacing(path) as file:
            file.write(b"ne")
            file.flush()
            assert path.read_bytes() == b"old"
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stop_halfway()
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@posix
def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    (tmp_path / "a").touch(0o600)
    (tmp_path / "link").symlink_to("a")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "a").read_bytes() == b"new"
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600


HOLDER = """
import os, pathlib, sys
from pgn.io.outputs import locked
with locked(pathlib.Path(sys.argv[1])):
    if not os.fork():  # a worker, which outlives the run
        print(flush=True)
    sys.stdin.read()
"""


@posix
def test_a_killed_run_leaves_no_lock_even_while_its_workers_live(tmp_path):
    command, pipe = [sys.executable, "-c", HOLDER, tmp_path / "a"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=subprocess_environment()) as holder:
        holder.stdout.readline()
        with pytest.raises(InputError, match="Another run"), locked(tmp_path / "a"):
            pass
        holder.kill()
        holder.wait()
        with locked(tmp_path / "a"):
            pass
    assert not any(tmp_path.iterdir())
