"""Every test submission, graded under bubblewrap and in WebAssembly."""

from graders.runners.choosing import choose
from tests.audit.comparing import chosen, compare, outcome


def _in_both(sample):
    return outcome(sample, "wasm"), outcome(sample, "sandbox")


def run(files=(), every=1):
    choose("wasm")  # fetches the runtime once, and not in each process
    yield from compare("wasm", _in_both, [(sample,) for sample in chosen(files, every)])
