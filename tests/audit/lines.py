"""How often the line that is shown is the slip's. KATA_SLIPS names another file of them."""

import os
import statistics
import time
from pathlib import Path

from tests.audit.soak import on_every_core
from tests.corpus import SLIPS, read


def _located(sample):
    start = time.perf_counter()
    result = sample.grade()
    return result.status, [slip.line for slip in result.slips], time.perf_counter() - start


def run():
    for file in (
        [Path(os.environ["KATA_SLIPS"])] if "KATA_SLIPS" in os.environ else sorted(SLIPS.iterdir())
    ):
        pool = [sample for sample in read(file) if sample.lines]
        statuses, shown, seconds = zip(*on_every_core(_located, pool), strict=True)
        yield from (
            f"{it}: {status}"
            for it, status in zip(pool, statuses, strict=True)
            if status != "failed"
        )
        pairs = list(zip((sample.lines for sample in pool), shown, strict=True))
        one, two = ([it for it in pairs if len(it[0]) == count] for count in (1, 2))
        print(
            f"lines, {file.name}: median {statistics.median(seconds):.2f} s\n"
            f"  first line right for {sum(true == found[:1] for true, found in one)} of {len(one)} "
            f"with one slip; {sum(len(found) > 1 for _, found in one)} got a second line\n"
            f"  both found for {sum({*true} <= {*found} for true, found in two)} of {len(two)} with two"
        )
