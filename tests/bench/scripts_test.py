"""The scripts that track the benchmarks, chart them and time the commands."""

import csv
import json
import subprocess
import sys
import unittest
from pathlib import Path

from kodet_testing import EXAMPLES, KODET, CommandTest

BENCH = EXAMPLES.parent / "bench"
PROGRAM = Path(KODET).with_name("kodet_bench")
STEADY = [100, 101, 99, 102, 98]


def script(name, *arguments):
    command = [sys.executable, "-B", BENCH / name, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=BENCH.parent)


class Scripts(CommandTest):
    def results(self, name, rates, gpu="H100"):
        runs = [
            {"run_name": f"{case}/real_time", "run_type": "iteration"}
            | ({"items_per_second": rate} if rate else {"error_occurred": True, "error_message": "broke"})
            for case, repetitions in rates.items()
            for rate in repetitions
        ]
        path = self.folder / name
        path.write_text(json.dumps({"context": {"cuda": gpu}, "benchmarks": runs}))
        return path

    def test_tells_a_slower_case_from_noise(self):
        before = self.results("before.json", {"case": STEADY})
        for rates, status, words in [
            ([90, 91, 89, 92, 88], 1, "-10.0%  SLOWER"),
            ([97, 96, 97, 96, 97], 0, "-3.0%\n"),
            ([80, 120, 85, 110, 90], 0, "within the noise"),
            ([120, 121, 119, 122, 118], 0, "faster"),
            ([50], 0, "too few repetitions"),
            ([None], 1, "DID NOT RUN: broke"),
        ]:
            result = script(
                "track.py", self.results("after.json", {"case": rates}), "--no-run", "--against", before
            )
            self.assertEqual(result.returncode, status, result.stdout + result.stderr)
            self.assertIn(words, result.stdout)
            self.assertNotIn("hardware differs", result.stdout)
        other = self.results("after.json", {"case": STEADY}, gpu="A100")
        self.assertIn("hardware differs", script("track.py", other, "--no-run", "--against", before).stdout)

    def test_records_a_run_and_keeps_an_earlier_one(self):
        first, second = self.folder / "first.json", self.folder / "second.json"
        options = ["--program", PROGRAM, "--benchmark_filter=openmp/seeding/count_dublets/1k", "--small"]
        self.assertEqual(script("track.py", first, *options).returncode, 0)
        recorded = json.loads(first.read_text())
        self.assertLessEqual({"commit", "cpu", "openmp", "kokkos_version"}, recorded["context"].keys())
        self.assertEqual(sum(run["run_type"] == "iteration" for run in recorded["benchmarks"]), 5)
        self.assertIn(
            " of 1 cases are worse", script("track.py", second, "--against", first, *options).stdout
        )
        self.assertIn("first.json exists", script("track.py", first, *options).stderr)
        self.assertEqual(json.loads(first.read_text()), recorded)

    def test_charts_cases_that_the_program_has(self):
        with (BENCH / "peers.csv").open() as file:
            peers = {row["case"]: float(row["per_second"]) for row in csv.DictReader(file)}
        listed = subprocess.run([PROGRAM, "--benchmark_list_tests"], capture_output=True, text=True).stdout
        for case in peers:
            self.assertIn(case.removeprefix("cuda").removesuffix("/16M"), listed)
        chart = self.folder / "chart.svg"
        run = self.results("run.json", {case: [7 * rate] for case, rate in peers.items()})
        result = script("chart.py", run, "-o", chart)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(chart.read_text().count("7.0×"), len(peers))

    def test_times_the_commands(self):
        result = script("commands.py", KODET, "--small", "--repetitions", 1)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(result.stdout.count("; gap "), 14)


if __name__ == "__main__":
    unittest.main()
