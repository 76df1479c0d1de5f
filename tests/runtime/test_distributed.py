import json
import subprocess
import sys

import pytest
from torch import distributed

from pgn.runtime.distributed import DistributedContext, distributed_context
from tests.support import (
    CPU,
    run_cli,
    run_in_two_processes,
    subprocess_environment,
    write_tiny_checkpoint,
)


@pytest.fixture
def rows(tmp_path):
    """Three turns' worth, so that the second process ends with nothing to do."""
    texts = [f"The cat sat on mat {n}{', and Quill ran' * (n % 5)}." for n in range(70)]
    texts[40] = "Oslo"
    lines = [json.dumps({"article": text, "highlights": text[:12]}) for text in texts]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines[:50], "{oops", *lines[50:]]))
    return tmp_path / "in.jsonl"


@pytest.fixture
def flags(tmp_path):
    return ["--model", write_tiny_checkpoint(tmp_path / "model"), "--device=cpu"]


def torchrun(*arguments):
    launcher = ["torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command = [sys.executable, "-m", *launcher, "--nproc-per-node=2", "-m", "pgn", *arguments]
    result = subprocess.run(
        command, env=subprocess_environment(), capture_output=True, text=True, timeout=240
    )
    assert result.returncode == 0, result.stderr
    return result


def test_each_item_is_worked_on_by_one_process(monkeypatch):
    shares = [[], [], []]

    def keep_only_its_own(results, mine):
        results[:] = [mine, [], []]

    monkeypatch.setattr(distributed, "all_gather_object", keep_only_its_own)
    for rank, share in enumerate(shares):
        share += DistributedContext(CPU, rank, size=3).map(list, range(200))
    assert all(shares)
    assert sorted(item for share in shares for item in share) == list(range(200))


def test_the_others_wait_for_as_long_as_the_first_may_take_to_tokenize(monkeypatch):
    def join(backend, timeout):
        raise InterruptedError(timeout)

    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setattr(distributed, "init_process_group", join)
    with pytest.raises(InterruptedError) as joined, distributed_context(CPU):
        pass
    assert joined.value.args[0].days >= 1


@pytest.mark.skipif(sys.platform == "win32", reason="torchrun's store is not built in")
def test_two_processes_write_the_file_that_one_does(capsys, tmp_path, rows, flags):
    run_cli(capsys, "batch", rows, tmp_path / "alone.jsonl", *flags)
    result = torchrun("batch", rows, tmp_path / "together.jsonl", *flags)
    assert (tmp_path / "together.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes()
    assert result.stderr.count("Wrote") == result.stderr.count("Wrote 71 rows") == 1


def test_two_processes_report_the_scores_that_one_does(capfd, rows, flags):
    alone = json.loads(run_cli(capfd, "evaluate", rows, *flags, "--json")[1])
    first, second = run_in_two_processes("evaluate", rows, *flags, "--json")
    assert (json.loads(first), second) == (alone, "")
    assert capfd.readouterr().err.count("2 unusable rows") == 1
