"""Prints failures, and the summary of a run."""

from commands import commands_of
from execute import Executor
from findings import Failure, Findings, oracle_for
from listing import listing

MOST_LISTED = 3


def print_failure(executor: Executor, failure: Failure) -> None:
    """Also saves its commands, beside the binaries that run them."""
    setting, program = failure.setting, failure.programs[-1]
    saved = executor.home / f"{program.seed}-{setting.target}-{setting.optimize}.txt"
    saved.write_text("".join(map(commands_of, failure.programs)))
    print(f"\nFAIL: seed {program.seed}: {setting} {failure.symptom}\n")
    if len(failure.programs) > MOST_LISTED:
        print(f"It ran after {len(failure.programs) - 1} programs, not all shown.\n")
    for each in failure.programs[-MOST_LISTED:]:
        print(listing(each))
    command = executor.shell_command(setting, saved)
    oracle = oracle_for(setting, program)
    if oracle != setting:
        command = f"diff <({executor.shell_command(oracle, saved)}) <({command})"
    print(f"To reproduce: {command}\n", flush=True)


def failed_seeds(findings: Findings) -> list[int]:
    return sorted({failure.programs[-1].seed for failure in findings.failures})


def print_summary(findings: Findings) -> None:
    for complaint in sorted(findings.misplaced):
        print(f"FAIL: {complaint}")
    for setting, calls in findings.calls.items():
        print(f"{setting}: {calls} calls, {findings.launches[setting]} launches")
    seeds = failed_seeds(findings)
    which = f": {' '.join(map(str, seeds))}" if seeds else ""
    print(f"{findings.programs} programs ran, {len(seeds)} failed{which}")
