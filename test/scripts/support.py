"""What the tests of the Python scripts share."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class ScriptTest(unittest.TestCase):
    """Runs scripts as a user does, in a scratch folder with a space in its name."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="script test ")
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name).resolve()

    def write(self, name, text):
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def write_program(self, name, shell_code):
        self.write(name, f"#!/bin/sh\n{shell_code}\n").chmod(0o755)

    def read(self, name):
        return (self.scratch / name).read_text()

    def run_script(self, script, *args, status=0):
        done = subprocess.run(
            [sys.executable, ROOT / script, *args],
            cwd=self.scratch,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done
