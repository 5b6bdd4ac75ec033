"""benchmarks/compare, on fake programs that print the times we choose."""

import json
from xml.etree import ElementTree

from support import ScriptTest


class CompareTest(ScriptTest):
    def setUp(self):
        super().setUp()
        self.write("sizes", "triad 8\ncg 4\n")
        for folder in "ab":
            for workload in ("triad", "cg"):
                self.fake(f"{folder}/{workload}")

    def fake(self, path, time="10", checksum="1.0", before=""):
        row = f"{path.split('/')[1]},$1,999,{time},{checksum}"
        self.write_program(path, f'echo {path} >>log\n{before}\necho "{row}"')

    def compare(self, *args, status=0):
        fixed = "--subject a --peer b --sizes sizes --json out.json".split()
        return self.run_script("benchmarks/compare", *fixed, *args, status=status)

    def results(self):
        return json.loads(self.read("out.json"))

    def assert_error(self, message, *args, status):
        self.assertIn(message, self.compare(*args, status=status).stderr)


class Measuring(CompareTest):
    def test_prints_ratios_and_their_geometric_mean(self):
        self.fake("b/triad", time="20")
        self.fake("b/cg", time="80")
        table = [line.split() for line in self.compare().stdout.splitlines()]
        self.assertEqual(table[1], ["triad", "8", "10.00", "20.00", "2.000x"])
        self.assertEqual(table[2], ["cg", "4", "10.00", "80.00", "8.000x"])
        self.assertEqual(table[3], ["geometric", "mean", "4.000x"])
        self.assertAlmostEqual(self.results()["geometric_mean"], 4)

    def test_draws_a_bar_for_each_row(self):
        self.fake("b/triad", time="5")
        self.fake("b/cg", time="80")
        self.compare("--chart", "out.svg")
        picture = ElementTree.fromstring(self.read("out.svg"))
        _, slower, faster = (bar.get("width") for bar in picture.findall("{*}rect"))
        self.assertEqual(int(faster), 3 * int(slower))
        self.assertIn("8.00x", [words.text for words in picture])

    def test_interleaves_five_runs_of_the_chosen_workloads(self):
        self.compare("cg")
        self.assertEqual(self.read("log").split(), ["a/cg", "b/cg"] * 5)

    def test_takes_the_median(self):
        self.write("times", "500\n3\n1\n4\n2\n")
        self.fake("a/cg", time="$(sed -n $(grep -c a/cg log)p times)")
        self.compare("cg")
        (row,) = self.results()["rows"]
        self.assertEqual(row["samples"]["subject"], [500, 3, 1, 4, 2])
        self.assertEqual(row["subject"], 3)

    def test_settings_reach_only_their_own_side(self):
        for path in ("a/cg", "b/cg"):
            self.fake(path, time="${FAKE_TIME:-1}")
        self.compare("cg", "--peer-env", "FAKE_TIME=7")
        self.assertEqual(self.results()["rows"][0]["ratio"], 7)

    def test_ignores_other_output(self):
        self.fake("a/cg", before="echo a warning")
        self.compare("cg")


class FailingRows(CompareTest):
    def test_checksums_may_differ_by_rounding(self):
        self.fake("b/cg", checksum="1.0000000005")
        self.compare("cg")

    def test_checksum_mismatch(self):
        self.fake("b/cg", checksum="1.000000002")
        self.assert_error("cg 4: the peer gave checksum 1.000000002", status=1)

    def test_checksum_mismatch_in_the_last_run(self):
        self.fake("b/cg", checksum="$((1 + $(grep -c b/cg log) / 5))")
        self.assert_error("the peer gave checksum 2.0", status=1)

    def test_equal_checksums_must_be_finite(self):
        for path in ("a/cg", "b/cg"):
            self.fake(path, checksum="inf")
        self.assert_error("gave checksum inf", status=1)

    def test_a_crash_spares_other_rows_but_leaves_no_mean(self):
        self.fake("a/triad", before="kill -KILL $$")
        self.assert_error("triad 8: the subject crashed (Killed)", status=1)
        self.assertEqual([row["workload"] for row in self.results()["rows"]], ["cg"])
        self.assertIsNone(self.results()["geometric_mean"])

    def test_a_failure_shows_what_the_program_said(self):
        self.fake("b/cg", before="echo no GPU >&2; exit 3")
        self.assert_error("exit status 3\nno GPU", status=1)

    def test_no_row(self):
        self.fake("b/cg", before="exit")
        self.assert_error("did not print one row", status=1)

    def test_zero_time(self):
        self.fake("a/cg", time="0.00")
        self.assert_error("gave a time of 0.0", status=1)

    def test_hang(self):
        self.fake("a/cg", before="exec sleep 60")
        self.assert_error("did not finish", "cg", "--timeout=1", status=1)


class Input(CompareTest):
    def test_crlf_bom_and_blank_lines_read_the_same(self):
        plain = self.compare().stdout
        self.write("sizes", "\ufefftriad 8\r\n\r\n  \r\ncg\t4")
        self.assertEqual(self.compare().stdout, plain)

    def test_bad_sizes_files(self):
        for text, message in {
            "": "names no workload",
            "triad 8\ncg\n": "sizes:2: expected sizes",
            "cg 0": "sizes:1: expected sizes",
            "cg 1e6": "sizes:1: expected sizes",
            "cg 4294967296": "sizes:1: expected sizes",
            "gc 4": "unknown workload 'gc'",
        }.items():
            with self.subTest(text):
                self.write("sizes", text)
                self.assert_error(message, status=2)

    def test_bad_arguments_stop_before_anything_runs(self):
        (self.scratch / "empty").mkdir()
        for args, message in {
            "euler": "choose from triad, cg",
            "--runs=0": "not a positive whole number",
            "--peer=": "--peer is required",
            "--peer=absent": "neither a compiler nor a folder",
            "--peer=empty": "lacks triad, cg",
            "--peer=sh --peer-kokkos=absent": "is not a folder",
            "--peer-env=X": "not NAME=VALUE",
            "--peer-flags=-O2": "need a compiler",
            "--compile-time": "need a compiler",
            "--sizes=absent": "No such file",
            "--json=absent/out.json": "cannot write",
        }.items():
            with self.subTest(args):
                self.assert_error(message, *args.split(), status=2)
        self.assertFalse((self.scratch / "log").exists())
