"""Runs lit and the Python tests, and prints one total for both.

Usage: run_tests.py PYTHON_TEST_FOLDER LIT [LIT_ARGUMENT...]
"""

import json
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

# Any other result code is a failure.
LIT_OUTCOMES = {
    "PASS": "passed",
    "FLAKYPASS": "passed",
    "XFAIL": "passed",
    "SKIPPED": "skipped",
    "UNSUPPORTED": "skipped",
    "EXCLUDED": "excluded",
}


def run_lit(command: list[str]) -> Counter[str]:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "results.json")
        status = subprocess.call([*command, "--output", str(report)])
        tests = json.loads(report.read_text())["tests"] if report.exists() else []
    counts = Counter(LIT_OUTCOMES.get(test["code"], "failed") for test in tests)
    # A broken configuration stops lit before any test can fail.
    if status != 0 and not counts["failed"]:
        counts["failed"] = 1
    return counts


class CountingResult(unittest.TextTestResult):
    """Counts passes, which testsRun does not give once subtests fail."""

    passed = 0

    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        self.passed += 1


def run_python_tests(folder: str) -> Counter[str]:
    runner = unittest.TextTestRunner(sys.stdout, resultclass=CountingResult)
    result = runner.run(unittest.defaultTestLoader.discover(folder))
    assert isinstance(result, CountingResult)
    return Counter(
        passed=result.passed + len(result.expectedFailures),
        failed=len(result.failures + result.errors) + len(result.unexpectedSuccesses),
        skipped=len(result.skipped),
    )


def main() -> int:
    folder, *lit = sys.argv[1:]
    counts = run_lit(lit) + run_python_tests(folder)
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
