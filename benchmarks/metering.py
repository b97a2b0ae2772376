"""What one `elbowroom` command costs."""

import subprocess
import sys
from dataclasses import dataclass

# A child's peak memory starts from its parent's, so a small process starts each command and measures it.
METER = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 2**20)
sys.exit(code)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_gib: float
    last_message: str


def cost_of(*arguments, refused=False):
    line = [sys.executable, "-c", METER, sys.executable, "-m", "elbowroom", *map(str, arguments)]
    ended = subprocess.run(line, capture_output=True, text=True)
    assert bool(ended.returncode) == refused, ended.stderr
    return Cost(*map(float, ended.stdout.split()), ended.stderr.strip().rpartition("\n")[2])
