"""Runs a group of programs under each setting, and finds those that fail."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest

from commands import commands_of
from execute import REFERENCE, Executor, Outcome, Setting
from generate import generate
from program import Program


@dataclass(frozen=True)
class Failure:
    setting: Setting
    # The process' programs, up to the one that failed.
    programs: tuple[Program, ...]
    symptom: str


@dataclass
class Findings:
    programs: int = 0
    failures: list[Failure] = field(default_factory=list)
    misplaced: set[str] = field(default_factory=set)
    calls: Counter[Setting] = field(default_factory=Counter)
    launches: Counter[Setting] = field(default_factory=Counter)

    def add(self, other: "Findings") -> None:
        self.programs += other.programs
        self.failures += other.failures
        self.misplaced |= other.misplaced
        self.calls.update(other.calls)
        self.launches.update(other.launches)

    def add_profile(self, setting: Setting, outcome: Outcome, batch: str) -> None:
        if outcome.profile is None:
            self.misplaced.add(f"{batch}: {setting} wrote no profile")
            return
        self.launches[setting] += outcome.profile["launches"]
        for row in outcome.profile["kernels"]:
            self.calls[setting] += sum(row["calls"].values())
            # sim is tested without a CUDA toolkit too, where sin cannot be offloaded.
            excused = setting.target == "sim" and row["reason"] == "no-libdevice"
            if row["calls"]["cpu"] and not excused:
                self.misplaced.add(
                    f"{batch}: '{row['label']}' did not run on {setting.target}:"
                    f" {row['reason']}"
                )


def oracle_for(setting: Setting, program: Program) -> Setting:
    """The setting whose output must be matched. It may be the same one."""
    if program.rounds and setting != REFERENCE:
        return Setting(setting.target, "0")
    return REFERENCE


def difference(expected: str, actual: str, oracle: Setting) -> str | None:
    for wanted, got in zip_longest(expected.splitlines(), actual.splitlines()):
        if wanted != got:
            return f"prints '{got}' where {oracle} prints '{wanted}'"
    return None


def symptom_of(
    executor: Executor, setting: Setting, programs: tuple[Program, ...]
) -> str | None:
    """What goes wrong with the last program, when it runs after the others."""
    commands = [commands_of(program) for program in programs]
    outcome = executor.run(setting, commands)
    oracle = oracle_for(setting, programs[-1])
    if outcome.accident or oracle == setting:
        return outcome.accident
    expected = executor.run(oracle, commands[-1:]).outputs
    return difference(expected[0], outcome.outputs[-1], oracle) if expected else None


class Comparison:
    def __init__(self, executor: Executor, seeds: list[int]) -> None:
        self.executor = executor
        self.programs = [generate(seed) for seed in seeds]
        self.commands = {each.seed: commands_of(each) for each in self.programs}
        self.outputs: dict[tuple[Setting, int], str] = {}
        self.findings = Findings(len(seeds))

    def check(self, setting: Setting, programs: list[Program]) -> None:
        """After a crash or a hang, goes on with the rest in a new process."""
        while programs:
            commands = [self.commands[program.seed] for program in programs]
            outcome = self.executor.run(setting, commands)
            symptoms = [
                self.record(setting, program, output)
                for program, output in zip(programs, outcome.outputs)
            ]
            if outcome.accident:
                # An accident at exit is laid to the last program.
                symptoms = [*symptoms[: len(programs) - 1], outcome.accident]
            elif setting.is_profiled():
                self.findings.add_profile(setting, outcome, self.executor.home.name)
            self.findings.failures += [
                Failure(setting, tuple(programs[:count]), symptom)
                for count, symptom in enumerate(symptoms, start=1)
                if symptom
            ]
            programs = programs[len(symptoms):]

    def record(self, setting: Setting, program: Program, output: str) -> str | None:
        self.outputs[setting, program.seed] = output
        oracle = oracle_for(setting, program)
        # An oracle with no output has been reported already.
        expected = self.outputs.get((oracle, program.seed), output)
        return difference(expected, output, oracle)


def compare(
    executor: Executor, seeds: list[int], targets: list[str], modes: list[str]
) -> Findings:
    comparison = Comparison(executor, seeds)
    programs = comparison.programs
    comparison.check(REFERENCE, [each for each in programs if not each.rounds])
    for target in targets:
        # Only a GPU's unoptimised run shows where its kernels ran.
        everything = "0" in modes or target == "gpu"
        plain = [each for each in programs if everything or each.rounds]
        comparison.check(Setting(target, "0"), plain)
        for mode in modes:
            if mode != "0":
                comparison.check(Setting(target, mode), programs)
    return comparison.findings
