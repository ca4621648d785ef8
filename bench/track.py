#!/usr/bin/env python3
"""Runs kodet_bench, records the commit and the hardware, and holds the run against an earlier one.

A case is slower if its median fell by more than the tolerance, and a Mann-Whitney test of the repetitions
gives p < 0.01. The exit status is 1 if a case is slower, fails or no longer runs.
Options that are not listed here, such as --benchmark_filter=cuda/seeding, go to kodet_bench.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from statistics import median

from results import Results, read_results
from scipy.stats import mannwhitneyu

ROOT = Path(__file__).resolve().parents[1]
SIGNIFICANCE = 0.01
LEAST_REPETITIONS = 5  # With fewer, no outcome is that significant.


def record(program: Path, output: Path, repetitions: int, options: list[str]) -> bool:
    git = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=ROOT, capture_output=True, text=True)
    cpu = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    context = {"commit": git.stdout.strip() or "unknown", "cpu": cpu[1] if cpu else "unknown"}
    command = [
        str(program),
        f"--benchmark_out={output}",
        "--benchmark_context="
        + ",".join(f"{key}={re.sub('[,=]', ' ', text)}" for key, text in context.items()),
        f"--benchmark_repetitions={repetitions}",
        # A machine that drifts then widens each case's spread, instead of shifting a few cases.
        "--benchmark_enable_random_interleaving=true",
        "--benchmark_display_aggregates_only=true",
        "--benchmark_min_time=0.1",
    ]
    return subprocess.run(command + options).returncode == 0


def verdict(before: list[float], after: list[float], tolerance: float) -> str:
    change = median(after) / median(before) - 1
    if abs(change) <= tolerance:
        return ""
    if min(len(before), len(after)) < LEAST_REPETITIONS:
        return "too few repetitions to tell"
    if mannwhitneyu(after, before, alternative="greater" if change > 0 else "less").pvalue >= SIGNIFICANCE:
        return "within the noise"
    return "faster" if change > 0 else "SLOWER"


def compare(earlier: Results, later: Results, tolerance: float) -> bool:
    for label, results in (("before", earlier), ("after", later)):
        print(f"{label}: {results.context.get('commit', 'unknown')} on {results.hardware()}")
    if earlier.hardware() != later.hardware():
        print("The hardware differs, so the changes need not be the code's.")
    shared = sorted(earlier.rates.keys() & (later.rates.keys() | later.errors.keys()))
    if not shared:
        sys.exit("the two runs have no case in common")
    worse = 0
    for name in shared:
        if name in later.errors:
            worse += 1
            print(f"{name:48} DID NOT RUN: {later.errors[name]}")
            continue
        before, after = earlier.rates[name], later.rates[name]
        outcome = verdict(before, after, tolerance)
        worse += outcome == "SLOWER"
        change = median(after) / median(before) - 1
        print(f"{name:48} {median(before):9.3g}/s {median(after):9.3g}/s {change:+7.1%}  {outcome}".rstrip())
    left_out = len(earlier.rates) - len(shared)
    print(f"{worse} of {len(shared)} cases are worse; {left_out} of the earlier ones were left out")
    return worse == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path, help="the JSON file of this run, which must be new")
    parser.add_argument("--against", type=Path, help="the JSON file of an earlier run")
    parser.add_argument("--no-run", action="store_true", help="only compare: the output exists already")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/kodet_bench")
    parser.add_argument("--repetitions", type=int, default=LEAST_REPETITIONS)
    parser.add_argument("--tolerance", type=float, default=0.05, help="as a share (default: 0.05)")
    given, options = parser.parse_known_args()
    if given.no_run and not given.against:
        parser.error("--no-run needs --against")
    if not given.no_run and given.output.exists():
        parser.error(f"{given.output} exists; remove it, or pass --no-run to compare it")
    if not given.no_run and not given.program.is_file():
        parser.error(f"there is no {given.program}; build it, or pass --program")

    earlier = read_results(given.against) if given.against else None
    ran = given.no_run or record(given.program.absolute(), given.output, given.repetitions, options)
    held = earlier is None or compare(earlier, read_results(given.output), given.tolerance)
    return 0 if ran and held else 1


if __name__ == "__main__":
    sys.exit(main())
