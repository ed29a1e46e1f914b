"""The wall time and peak memory of a command."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

REPOSITORY_ROOT = Path(__file__).resolve().parents[1]
COMMAND = Path(sys.executable).with_name("recon-srl")


class Cost(NamedTuple):
    """Wall time in seconds and, if it was measured, peak resident memory in gigabytes."""

    seconds: float
    gigabytes: float | None = None

    def __str__(self) -> str:
        return (
            f"{self.seconds:.3g} s"
            if not self.gigabytes
            else f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"
        )


def measure_process(*command: object, cache: str = "cache") -> Cost:
    """Run `command` with the cache directory `cache`, and return its cost. Exit if it fails."""
    start_time = time.perf_counter()
    environment = os.environ | {"RECON_SRL_CACHE": str(Path(cache).resolve())}
    with Path("log").open("w") as log_file:
        child = subprocess.Popen(list(map(str, command)), stdout=log_file, stderr=log_file, env=environment)
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(Path("log").read_text())
    return Cost(
        time.perf_counter() - start_time, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    )
