"""The total that ends the output of scripts/test."""

import json

from support import ScriptTest

PYTHON_TESTS = """
import unittest

class Sample(unittest.TestCase):
    def test_passes(self):
        pass

    def test_other(self):
        {body}
"""


class Total(ScriptTest):
    def total(self, codes, *, lit_status=0, body="pass", status=0):
        self.write("python/test_sample.py", PYTHON_TESTS.format(body=body))
        report = json.dumps({"tests": [{"code": code} for code in codes]})
        write = f"echo '{report}' >\"$2\"" if codes else ""
        self.write_program("lit", f"{write}\nexit {lit_status}")
        done = self.run_script(
            "scripts/lib/run_tests.py", "python", "./lit", status=status
        )
        return done.stdout.splitlines()[-1]

    def test_adds_both_suites(self):
        self.assertEqual(self.total(["PASS", "XFAIL"]), "4 passed, 0 failed")

    def test_counts_skipped_tests_but_not_filtered_ones(self):
        total = self.total(["UNSUPPORTED", "EXCLUDED"], body="self.skipTest('')")
        self.assertEqual(total, "1 passed, 0 failed, 2 skipped")

    def test_lit_failures(self):
        total = self.total(["FAIL", "XPASS", "TIMEOUT"], lit_status=1, status=1)
        self.assertEqual(total, "2 passed, 3 failed")

    def test_python_failure(self):
        total = self.total(["PASS"], body="self.fail()", status=1)
        self.assertEqual(total, "2 passed, 1 failed")

    def test_lit_stopping_early_is_a_failure(self):
        self.assertEqual(self.total([], lit_status=2, status=1), "2 passed, 1 failed")
