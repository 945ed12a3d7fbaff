"""The self-audit: how often the graders are wrong. docs/grading.md has its figures."""

import argparse
import os
import sys
from functools import partial

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads; the audit uses a process per core

from tests.audit import browser, classroom, lines, mutation, platforms, soak, wasm, webkit

PARTS = {
    "solutions": soak.solutions,
    "right": soak.right,
    "wrong": soak.wrong,
    "deep": soak.deep,
    "lines": lines.run,
    "mutation": mutation.run,
    "class": classroom.run,
    "platforms": platforms.run,
    "wasm": wasm.run,
    "browser": browser.run,
    "webkit": webkit.run,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="tox -e audit --", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS)}")
    some = parser.add_argument_group("for the parts 'lines', 'wasm' and 'browser'")
    some.add_argument(
        "--file", action="append", help="attempts, as in tests/slips/ or tests/submissions/"
    )
    some.add_argument("--every", type=int, default=1, help="grade only every n-th attempt")
    parser.add_argument("--reports", help="for 'lines': a file for each attempt and its report")
    parser.add_argument(
        "--lines-every", type=int, default=20, help="for 'browser': compare every n-th one's lines"
    )
    options, faults = parser.parse_args(), 0
    PARTS["lines"] = partial(lines.run, options.file, options.every, options.reports)
    PARTS["wasm"] = partial(wasm.run, options.file, options.every)
    PARTS["browser"] = partial(browser.run, options.file, options.every, options.lines_every)
    for part in options.parts or PARTS:
        if part not in PARTS:
            parser.error(f"there is no part called '{part}'")
        for fault in PARTS[part]():
            print(f"  FAULT {fault}", flush=True)
            faults += 1
    sys.exit(bool(faults))
