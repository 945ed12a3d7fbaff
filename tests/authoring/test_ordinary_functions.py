"""The kinds of function that authors of a pack really write."""

import json

import numpy as np
import pytest

import graders
from tests.helpers import kata, write

NAMES = "noise, values, results, function, arguments, domain, script, comparisons"
SOLUTIONS = {
    "names": f'def names(X, {NAMES}):\n    """Add them up."""\n    return X + sum([{NAMES}])\n',
    "jitter": 'def jitter(X, rng):\n    """Add noise."""\n    return X + rng.normal(size=X.shape)\n',
    "moments": 'def moments(X):\n    """Summarise."""\n    return {"mean": X.mean(axis=0), "top": X.max()}\n',
    "weighted": 'def weighted(X, shift=0.0, *, weights, power=1):\n    """Weigh."""\n    return weights @ (X + shift) ** power\n',
    "layer": 'def layer(X, activation):\n    """Apply it."""\n    return activation(2 * X)\n',
    "softmax": 'import numpy as np\ndef softmax(X):\n    """By row."""\n    E = np.exp(X - X.max(axis=1, keepdims=True))\n    return E / E.sum(axis=1, keepdims=True)\n',
}  # fmt: skip
YIELDS = {
    "names": "X, *rng.normal(size=8)",
    "jitter": "X, rng",
    "moments": "X",
    "weighted": "X, 1.0, rng.normal(size=n), 2\n        yield X, {'weights': rng.normal(size=n)}",
    "layer": "X, np.tanh",
    "softmax": "X\n        yield from (edge_case(X + 1000 * sign) for sign in (1, -1))",
}
INPUTS = """\
import numpy as np
from graders.authoring import edge_case
print("loading")

def inputs(rng):
    for n, d in [(2, 1), (5, 3), (7, 4)]:
        print("drawing")
        X = rng.normal(size=(n, d))
        yield {}
"""
PACK = {
    **{f"{name}/solution.py": code for name, code in SOLUTIONS.items()},
    **{f"{name}/inputs.py": INPUTS.format(words) for name, words in YIELDS.items()},
    "names/checks.py": f'''\
from graders.authoring import Mismatch, check

@check(points=4)
def total(calls):
    """the sum is right"""
    for call in calls:
        print("checking")
        right = call.given.X + sum(getattr(call.given, name) for name in {NAMES.split(", ")})
        if abs(call["result"] - right).max() > call.given.tolerances["result"]:
            raise Mismatch(call, "result", "is not the sum")
''',
    "names/mistakes.py": """\
from graders.authoring import mistake

@mistake("no-results", "You leave out results.")
def no_results(call):
    return call.matches("result", call.given.expected["result"] - call.given.results)
""",
}
WRONG = {
    "names": SOLUTIONS["names"].replace("sum([noise, values, results,", "sum([noise, values,"),
    "jitter": SOLUTIONS["jitter"].replace("X +", "X -"),
    "moments": SOLUTIONS["moments"].replace('"top"', '"max"'),
    "weighted": SOLUTIONS["weighted"].replace("    return", "    weights *= 2\n    return"),
    "layer": SOLUTIONS["layer"].replace("2 *", "3 *"),
    "softmax": SOLUTIONS["softmax"].replace(" - X.max(axis=1, keepdims=True)", ""),
}


def files(codes, folder=""):
    return {f"{folder}{name}.py": code for name, code in codes.items()}


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return write(tmp_path_factory.mktemp("course") / "private", PACK)


@pytest.fixture(scope="module")
def wrong(pack, tmp_path_factory):
    work = write(tmp_path_factory.mktemp("work"), files(WRONG))
    report = graders.grade(work, packs=pack, isolation="process", locate=False)
    return {result.name: result for result in report.exercises}


@pytest.mark.slow
def test_pack_check_passes(pack):
    done = kata("pack", "check", pack)
    assert done.returncode == 0, done.stdout


def test_each_wrong_answer_fails_in_plain_words(wrong):
    assert {result.status for result in wrong.values()} == {"failed"}
    assert wrong["names"].mistake == "no-results"
    assert "a dict without the key 'top'" in wrong["moments"].message
    assert {check.name: check.status for check in wrong["weighted"].checks}["unchanged"] == "failed"


@pytest.mark.parametrize("name", ["jitter", "layer", "weighted"])
def test_shown_call_runs_when_pasted(wrong, name):
    exec(f"import numpy as np\n{WRONG[name]}", names := {})
    assert eval(dict(wrong[name].feedback.rows)["call"], names).size


def test_code_that_fails_only_on_edge_cases_keeps_five_points(wrong):
    assert wrong["softmax"].score == 5


def test_handout_passes_them_and_warns_of_further_checks(pack, tmp_path):
    listed = "".join(f"{name} = 10\n" for name in SOLUTIONS)
    write(pack.parent, {"hw.toml": f'packs = ["private"]\n[exercises]\n{listed}'})
    assert kata("init", tmp_path, "--assignment", pack.parent / "hw.toml").returncode == 0
    write(tmp_path, files(SOLUTIONS, "exercises/"))
    done = kata("check", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    [line] = [line for line in done.stdout.splitlines() if "marking runs further checks" in line]
    assert "names" in line


@pytest.mark.slow
def test_authors_prints_never_reach_the_json(pack, tmp_path):
    write(tmp_path, files(SOLUTIONS, "exercises/"))
    done = kata("check", "names", "--pack", pack, "--deep", "--format", "json", cwd=tmp_path)
    assert json.loads(done.stdout)["score"] == 10


@pytest.mark.parametrize(
    ("parameter", "argument", "words"),
    [
        ("expected", "1.0", "argument called expected, which is reserved"),
        ("tolerances", "1.0", "argument called tolerances, which is reserved"),
        ("f", "lambda x: x", "your code is never sent to a learner"),
    ],
)
def test_pack_check_refuses_in_plain_words(tmp_path, parameter, argument, words):
    solution = f'def twice(X, {parameter}):\n    """Double it."""\n    return 2 * X\n'
    pack = {"twice/solution.py": solution, "twice/inputs.py": INPUTS.format(f"X, {argument}")}
    done = kata("pack", "check", write(tmp_path / "private", pack))
    assert (done.returncode, words in done.stdout) == (1, True), done.stdout


def test_an_array_of_text_can_be_pasted_and_its_line_is_found(tmp_path, grade):
    solution = "import numpy as np\ndef f(X, labels):\n    return np.array([X[labels == c].mean(axis=0) for c in np.unique(labels)])\n"
    inputs = "import numpy as np\ndef inputs(rng):\n    yield rng.normal(size=(6, 3)), np.array(['a big red dog', 'cat 1.0', \"it's\"] * 2)\n"
    pack = write(tmp_path / "pack", {"f/solution.py": solution, "f/inputs.py": inputs})
    [result] = grade({"f.py": solution.replace("mean", "sum")}, "f", packs=pack).exercises
    labels = eval(dict(result.feedback.rows)["call"], {"np": np, "f": lambda _, labels: labels})
    assert {*labels} <= {"a big red dog", "cat 1.0", "it's"}
    assert [slip.line for slip in result.slips] == [3]
