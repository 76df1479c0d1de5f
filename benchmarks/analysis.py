"""The time and peak memory of `pgn analyze`, with the default model.

python -m benchmarks.analysis ROWS [COUNT...]    250 and 1,000 rows by default; on Linux
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def main(rows: str, counts: list[str]) -> None:
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            report, start = Path(folder, "report.html"), time.perf_counter()
            flags = [f"--limit={count}", f"--out={report}"]
            process = subprocess.Popen([sys.executable, "-m", "pgn", "analyze", rows, *flags])
            _, _, usage = os.wait4(process.pid, 0)
            print(
                f"{count} rows: {time.perf_counter() - start:.0f} s,"
                f" {usage.ru_utime + usage.ru_stime:.0f} s of CPU time,"
                f" {usage.ru_maxrss / 1024:.0f} MB in the largest process,"
                f" a report of {report.stat().st_size / 2**20:.1f} MB"
            )


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:] or ["250", "1000"])
