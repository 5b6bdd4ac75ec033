"""benchmarks/compare through real CMake, with a fake compiler and Kokkos."""

import json
import os
from unittest import mock

from support import ScriptTest

SUBJECT = "--subject=subject/c++ --subject-kokkos=subject"
PEER = "--peer=peer/c++ --peer-kokkos=peer"

# Each "program" prints the value of the flag -DTIME as its time.
COMPILER = r"""
time=1
for arg; do
  case $previous in -o) output=$arg ;; esac
  case $arg in -DTIME=*) time=${arg#*=} ;; -DBROKEN) echo oops; exit 1 ;; esac
  previous=$arg
done
echo "$*" >>"$0.log"
printf '#!/bin/sh\necho %s,$1,9,%s,1\n' "$output" "$time" >"$output"
chmod +x "$output"
"""

# Spares the fake compiler CMake's probes.
TOOLCHAIN_FILE = """
set(CMAKE_CXX_COMPILER_ID_RUN TRUE)
set(CMAKE_CXX_COMPILER_FORCED TRUE)
set(CMAKE_CXX_COMPILER_ID GNU)
set(CMAKE_CXX_COMPILER_VERSION 12)
set(CMAKE_CXX_STANDARD_COMPUTED_DEFAULT 17)
set(CMAKE_CXX_EXTENSIONS_COMPUTED_DEFAULT ON)
"""

KOKKOS_CONFIG = """
add_library(Kokkos::kokkos INTERFACE IMPORTED)
target_compile_definitions(Kokkos::kokkos INTERFACE KOKKOS_OF_{role})
"""


class Building(ScriptTest):
    def setUp(self):
        super().setUp()
        toolchain = self.write("toolchain.cmake", TOOLCHAIN_FILE)
        environment = mock.patch.dict(os.environ, CMAKE_TOOLCHAIN_FILE=str(toolchain))
        environment.start()
        self.addCleanup(environment.stop)
        self.write("sizes", "triad 8\n")
        for role in ("subject", "peer"):
            self.write_program(f"{role}/c++", COMPILER)
            config = KOKKOS_CONFIG.format(role=role)
            self.write(f"{role}/lib/cmake/Kokkos/KokkosConfig.cmake", config)

    def compare(self, args, status=0):
        args = f"--sizes=sizes --build-dir=out --json=out.json {args}"
        return self.run_script("benchmarks/compare", *args.split(), status=status)

    def row(self):
        (row,) = json.loads(self.read("out.json"))["rows"]
        return row

    def compilations(self, role):
        lines = self.read(f"{role}/c++.log").splitlines()
        return [line for line in lines if line.endswith("triad.cpp")]

    def test_each_side_gets_its_own_kokkos_and_flags(self):
        self.compare(f"{SUBJECT} {PEER} --peer-flags=-DTIME=3")
        self.assertEqual(self.row()["ratio"], 3)
        for role in ("subject", "peer"):
            (command,) = self.compilations(role)
            self.assertIn(f"-DKOKKOS_OF_{role}", command)
            self.assertIn("-O3", command)

    def test_builds_afresh_each_time(self):
        self.compare(f"{SUBJECT} --build-only")
        self.compare(f"{SUBJECT} --build-only")
        self.assertEqual(len(self.compilations("subject")), 2)

    def test_built_programs_can_be_timed_later(self):
        self.compare(f"{SUBJECT} --subject-flags=-DTIME=4 --build-only")
        self.compare(f"--subject=out/subject {PEER}")
        self.assertEqual(self.row()["subject"], 4)

    def test_never_builds_over_the_other_sides_programs(self):
        (self.scratch / "out/peer").mkdir(parents=True)
        done = self.compare(f"--subject=out/peer {PEER}", status=2)
        self.assertIn("would overwrite", done.stderr)

    def test_a_failed_build_shows_the_diagnostics(self):
        done = self.compare(f"{SUBJECT} {PEER} --subject-flags=-DBROKEN", status=1)
        self.assertIn("the subject's build failed", done.stderr)
        self.assertIn("oops", done.stderr)

    def test_compile_time(self):
        self.compare(f"{SUBJECT} {PEER} --compile-time")
        row = self.row()
        self.assertEqual(row["ratio"], row["subject"] / row["peer"])
        for role in ("subject", "peer"):
            commands = self.compilations(role)
            self.assertEqual(len(commands), 5)
            self.assertLessEqual({"-O3", "-c"}, set(commands[0].split()))
