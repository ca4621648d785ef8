"""What the tests of the command line share."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

KODET = os.environ["KODET"]
SHARED = Path(os.environ.get("KODET_SHARED", "../shared"))
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SKIPPED = 77


def run(*arguments, **options):
    return subprocess.run([KODET, *map(str, arguments)], capture_output=True, text=True, **options)


def backends():
    """The back ends in this build."""
    return ["openmp", "cuda"] if "back end   cuda" in run("info", check=True).stdout else ["openmp"]


def exit_without_references():
    if not (SHARED / "reference").is_dir():
        print(f"no reference data in {SHARED}")
        sys.exit(SKIPPED)


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def succeed(self, *arguments, **options):
        result = run(*arguments, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def assert_refused(self, arguments, words):
        result = run(*arguments)
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertIn(words, result.stderr)
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)

    def assert_agrees(self, expected, result, *options):
        command = [sys.executable, SHARED / "bin" / "compare", expected, result, *options]
        verdict = subprocess.run(command, capture_output=True, text=True)
        print(verdict.stdout, end="")
        self.assertEqual(verdict.returncode, 0, verdict.stdout + verdict.stderr)
