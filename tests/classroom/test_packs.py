"""An instructor's own exercises."""

import json
import re
import shutil
import zipfile
from itertools import product

import pytest

import graders
from graders.course import catalog, exporting
from graders.course.stubs import stub
from tests.helpers import ROOT, kata, needs_sandbox, write

SECRET = "S > 1e-13 * S[0]"
PACK = {
    "least_squares/solution.py": f'''import numpy as np

def least_squares(A, b):
    """A is (N, D) and of full column rank, and b is (N,). Return the x that makes |A x - b| least.

    >>> least_squares(np.array([[1.0], [1.0]]), np.array([1.0, 3.0])).round(6).tolist()
    [2.0]
    """
    U, S, Vt = np.linalg.svd(A, full_matrices=False)
    assert all({SECRET})
    return Vt.T @ (U.T @ b / S)
''',
    "least_squares/inputs.py": """import numpy as np

def inputs(rng):
    for n, d in [(2, 1), (9, 4), (5, 5)]:
        yield rng.normal(size=(n, d)), rng.normal(size=n)
    A = np.vander(np.linspace(0, 1, 20), 9)
    yield A, A @ rng.normal(size=9)
""",
    "top_pair/solution.py": '''import numpy as np

def top_pair(X, k):
    """X is (N, D). Return U and Vt, the first k singular vectors, with signs that go together."""
    U, _, Vt = np.linalg.svd(X, full_matrices=False)
    return U[:, :k], Vt[:k]
''',
    "top_pair/inputs.py": """from graders.authoring import hard_tables

def inputs(rng):
    for n, d, k in [(2, 2, 1), (9, 4, 2), (3, 7, 3)]:
        yield rng.normal(size=(n, d)), k
    yield from ((X, 1) for X in list(hard_tables(rng))[:4])
""",
    "top_pair/exercise.toml": 'results = ["U", "Vt"]\nsign_free = [{ U = "columns", Vt = "rows" }]\nhints = ["Think thin."]',
}
BY_QR = "import numpy as np\ndef least_squares(A, b):\n    Q, R = np.linalg.qr(A)\n    return np.linalg.solve(R, Q.T @ b)\n"
NORMAL_EQUATIONS = (
    "import numpy as np\ndef least_squares(A, b):\n    return np.linalg.solve(A.T @ A, A.T @ b)\n"
)
FLIPPED = PACK["top_pair/solution.py"].replace("U[:, :k], Vt[:k]", "-U[:, :k], -Vt[:k]")


@pytest.fixture
def pack(tmp_path):
    return write(tmp_path / "private", PACK)


@pytest.mark.parametrize(
    ("name", "code", "status"),
    [
        ("least_squares", BY_QR, "passed"),
        ("least_squares", NORMAL_EQUATIONS, "failed"),
        ("top_pair", FLIPPED, "passed"),
        ("top_pair", FLIPPED.replace("-Vt", "Vt"), "failed"),
    ],
    ids=["another stable method", "an unstable one", "both signs flipped", "one flipped"],
)
def test_tolerance_and_signs(pack, grade, name, code, status):
    assert (
        grade({f"{name}.py": code}, name, packs=[pack], locate=False).exercises[0].status == status
    )


def test_failure_gets_a_small_call_its_shapes_and_its_line(pack, grade):
    [result] = grade(
        {"least_squares.py": BY_QR.replace("Q.T", "Q")}, "least_squares", packs=[pack]
    ).exercises
    assert (result.line, result.slips[0].evidence) == (4, "repair")
    assert "`Q` has shape (N, D) = (2, 1)" in result.slips[0].sentence
    assert len(dict(result.feedback.rows)["call"]) < 70


@pytest.mark.slow
def test_new_pack_works_and_weak_inputs_are_shown(tmp_path):
    assert kata("pack", "new", "mine", "distances").returncode == 0
    done = kata("pack", "check", "mine")
    assert (done.returncode, "warning" in done.stdout) == (0, False), done.stdout
    assert kata("pack", "new", "mine", "distances").returncode == 2
    inputs = tmp_path / "mine/distances/inputs.py"
    inputs.write_text(inputs.read_text().replace("rng.normal(size=d)", "0 * rng.normal(size=d)"))
    done = kata("pack", "check", "mine")
    assert (done.returncode, "line 16: return np.sqrt(np.sum((X + point)" in done.stdout) == (
        0,
        True,
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("inputs.py", "(9, 4)", "(9, four)", "private/least_squares/inputs.py, line 4: NameError"),
        (
            "solution.py",
            "U.T @ b",
            "U @ b",
            "private/least_squares/solution.py, line 11: ValueError",
        ),
        ("solution.py", "b):", "b)", "private/least_squares/solution.py, line 3: SyntaxError"),
        (
            "inputs.py",
            "rng.normal(size=n)",
            "1, 2",
            "private/least_squares/inputs.py, line 3: it yields 3",
        ),
    ],
    ids=range(4),
)
def test_authors_error_names_their_line_and_costs_no_mark(pack, grade, file, old, new, words):
    write(pack, {f"least_squares/{file}": PACK[f"least_squares/{file}"].replace(old, new)})
    shutil.rmtree(pack / "top_pair")
    [result] = grade({"least_squares.py": BY_QR}, "least_squares", packs=[pack]).exercises
    assert (result.status, result.max_score, words in result.message) == ("grader_error", 0, True)
    assert "reinstall" not in result.message.lower()
    done = kata("pack", "check", pack)
    assert (done.returncode, words in done.stdout) == (1, True)


def test_wrong_example_is_an_error(pack):
    write(
        pack,
        {"least_squares/solution.py": PACK["least_squares/solution.py"].replace("[2.0]", "[3.0]")},
    )
    shutil.rmtree(pack / "top_pair")
    done = kata("pack", "check", pack)
    assert (done.returncode, "line 6: " in done.stdout, "not [3.0]" in done.stdout) == (
        1,
        True,
        True,
    )


def test_own_checks_and_mistakes_join_the_default_ones(pack, grade):
    own = {
        "checks.py": 'from graders.authoring import check\n@check(points=3)\ndef residual(calls):\n    """A.T @ (A x - b) is zero"""\n    for call in calls:\n        A, b = call.given.A, call.given.b\n        call.expect_small("result", abs(A.T @ (A @ call["result"] - b)).max(), 1e-6)\n',
        "mistakes.py": 'from graders.authoring import mistake\n@mistake("negated", "Your sign is wrong.")\ndef negated(call):\n    return call.matches("result", -call.given.expected["result"])\n',
    }
    write(pack / "least_squares", own)
    code = BY_QR.replace("return ", "return -")
    [result] = grade({"least_squares.py": code}, "least_squares", packs=[pack]).exercises
    assert [(it.name, it.max_score) for it in result.checks[2:]] == [("residual", 3), ("values", 5)]
    assert result.mistake == "negated"


def test_handout_holds_no_answer_and_checks_without_the_pack(pack, tmp_path):
    write(
        tmp_path,
        {
            "hw.toml": 'packs = ["private"]\n[exercises]\nleast_squares = { points = 4 }\ntop_pair = {}'
        },
    )
    assert kata("init", ".", "--assignment", "hw.toml").returncode == 2  # the pack is inside
    assert kata("init", "out", "--assignment", "hw.toml").returncode == 0
    assert kata("gradescope", "--out", "a.zip", "--assignment", "hw.toml").returncode == 0
    with zipfile.ZipFile("a.zip") as archive:
        assert SECRET in archive.read("packs/private/least_squares/solution.py").decode()
    shutil.rmtree(pack)
    out = write(tmp_path / "out", {"exercises/least_squares.py": NORMAL_EQUATIONS})
    files = [file for file in out.rglob("*") if file.is_file()]
    assert not any(word in file.read_text() for file in files for word in (SECRET, "np.vander"))
    assert {file.parent.name for file in files if file.suffix == ".py"} == {"exercises"}
    assert kata("init", "again", "--assignment", "out/kata.toml").returncode == 0
    assert "FAIL  least_squares" in kata("check", "--no-locate", cwd=out).stdout
    assert "Think thin." in kata("hint", "top_pair", cwd=out).stdout
    assert kata("solution", "top_pair", "--reveal", cwd=out).returncode == 1
    write(out, {"exercises/least_squares.py": BY_QR, "exercises/top_pair.py": FLIPPED})
    done = kata("check", cwd=out).stdout
    assert ("14/14 points" in done, "assignment is complete" in done) == (True, True)


@needs_sandbox
def test_sandbox_hides_a_pack_that_lies_among_the_libraries(tmp_path):
    libraries = tmp_path / "site-packages"
    pack = write(libraries / "private", PACK)
    write(
        tmp_path,
        {"least_squares.py": f"open({str(pack / 'least_squares/solution.py')!r})\n{BY_QR}"},
    )
    words, env = (
        ["grade", "least_squares.py", "--pack", pack, "--isolation"],
        {"PYTHONPATH": str(libraries)},
    )
    screens = [kata(*words, level, env=env).stdout for level in ("process", "sandbox")]
    assert [("Skipped" in it, "10/10" in it) for it in screens] == [(False, True), (True, True)]


def test_warmup_is_a_track_of_its_own(tmp_path):
    assert kata("init", ".", "--track", "warmup", "--track", "applied").returncode == 0
    assert len(list(tmp_path.glob("exercises/*"))) == 9
    assert graders.grade(tmp_path, track="all").max_score == 160
    assert graders.grade(tmp_path, track=["warmup", "core"]).max_score == 110


def test_examples_of_the_manual_work(tmp_path, grade):
    manual = (ROOT / "docs/authoring.md").read_text(encoding="utf-8")
    write(tmp_path, dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", manual, re.DOTALL)))
    total = 'def total_variance(X):\n    """The sum."""\n    return X.var(axis=0, ddof=1).sum()\n'
    write(tmp_path / "private", {"total_variance/solution.py": total})
    write(
        tmp_path / "private",
        {it: PACK[it] for it in ("top_pair/solution.py", "top_pair/inputs.py")},
    )
    files = {
        "a.py": f"{total}{FLIPPED}\ndef pca_project(X, components, mean):\n    return X @ components"
    }
    names = ("pca_project", "top_pair", "total_variance")
    report = grade(files, *names, packs=[tmp_path / "private"], locate=False)
    assert [(it.status, it.mistake) for it in report.exercises] == [
        ("failed", "not-centered"),
        ("passed", None),
        ("passed", None),
    ]
    assert kata("init", "handout", "--assignment", "hw.toml").returncode == 0


CHECK = "from graders.authoring import check\n@check(points=8{})\ndef claim(calls):\n    {}"
MISTAKE = "from graders.authoring import mistake\n@mistake('a', 'b')\ndef a(call):\n    return call.given.Y"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "text", "status", "words"),
    [
        ("checks.py", CHECK.format("", "return False"), 1, "claim returns a value"),
        ("checks.py", CHECK.format("", "assert not calls"), 1, "call.expect_right"),
        ("checks.py", CHECK.format("", "calls[0]['U']"), 1, "every number changed still passes"),
        ("checks.py", CHECK.format(", of='top'", "pass"), 1, "No function is called 'top'"),
        ("checks.py", CHECK.format(", of='top_pair'", "calls[0]['V']"), 1, "only U, Vt"),
        (
            "checks.py",
            CHECK.format("", "for it in calls: it.expect_small('U', abs(it['U']).max(), 1.1)"),
            0,
            "these edits still pass",
        ),
        ("mistakes.py", MISTAKE, 1, "mistakes.py, line 4"),
        ("mistake.py", "", 0, "Is mistakes.py meant?"),
        ("exercise.toml", "", 0, "Is sign_free missing?"),
        (
            "solution.py",
            "from .more import top_pair as f\ndef top_pair(X, k):\n    return f(X, k)",
            0,
            "passes on 20 seeds",
        ),
        (
            "solution.py",
            "from .more import top_pair as f\ndef g(X):\n    return X\ndef top_pair(X, k, g=g):\n    return f(g(X), k)",
            1,
            "students do not get: name 'g' is not defined",
        ),
    ],
    ids=range(11),
)
def test_check_of_a_pack_finds_what_would_give_a_wrong_mark(pack, file, text, status, words):
    shutil.rmtree(pack / "least_squares")
    inputs = "def inputs(rng):\n    yield rng.normal(size=(4, 3)), 2"
    write(pack / "top_pair", {"inputs.py": inputs, "more.py": FLIPPED, file: text})
    done = kata("pack", "check", pack)
    assert (done.returncode, words in " ".join(done.stdout.split())) == (status, True), done.stdout


NEAREST = "import numpy as np\ndef f(X, C):\n    D = ((X[:, None] - C) ** 2).sum(axis=2)\n    return D.argmin(axis=1)\n"
LAST_NEAREST = NEAREST.replace("D.argmin(axis=1)", "len(C) - 1 - D[:, ::-1].argmin(axis=1)")
EXACT_TIE = "np.array([[1.0], [5.0]]), np.array([[0.0], [2.0], [4.5]])"
TWIN_CENTRES = "np.array([[0.3], [5.1]]), np.array([[0.1], [0.1], [4.7]])"
ROUNDED_TIE = "np.array([[0.2], [5.1]]), np.array([[0.1], [0.3], [4.7]])"
AXES = "import numpy as np\ndef f(X):\n    V = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2].T\n    return V\n"
WIDE = "rng.normal(size=(3, 7))"
LOGSUMEXP = (
    "import numpy as np\ndef f(x):\n    return x.max() + np.log(np.exp(x - x.max()).sum())\n"
)


def small_pack(folder, solution, arguments, settings=""):
    inputs = f"import numpy as np\ndef inputs(rng):\n    yield {arguments}\n"
    files = {"f/solution.py": solution, "f/inputs.py": inputs, "f/exercise.toml": settings}
    return write(folder / "private", files)


def recorded(pack, *dropped):
    """The pack as a handout holds it, less some fields of each input."""
    files = exporting.files_of(catalog.load([pack]).find("f"))
    document = json.loads(files["recording.json"])
    [function] = document["functions"]
    for case, field in product(function["cases"] + function["rounded"], dropped):
        del case[field]
    files["recording.json"] = json.dumps(document)
    return write(pack.with_name("recorded") / "f", files).parent


@pytest.mark.parametrize(
    ("solution", "arguments", "code", "status"),
    [
        (NEAREST, EXACT_TIE, LAST_NEAREST, "failed"),
        (NEAREST, EXACT_TIE, NEAREST.replace("D.arg", "np.sqrt(D).arg"), "passed"),
        (NEAREST, TWIN_CENTRES, LAST_NEAREST, "failed"),
        (NEAREST, ROUNDED_TIE, NEAREST.replace("D.argmin(axis=1)", "[0, 2]"), "passed"),
        (NEAREST, ROUNDED_TIE, NEAREST.replace("D.argmin(axis=1)", "[1, 2]"), "passed"),
        (NEAREST, ROUNDED_TIE, NEAREST.replace("D.argmin(axis=1)", "[1, 1]"), "failed"),
        (
            "def f(x, t): return x > t",
            "np.arange(3.0), 1.0",
            "def f(x, t): return x >= t",
            "failed",
        ),
        (AXES, WIDE, AXES.replace("return V", "return V * [1, -1, 0]"), "passed"),
        (AXES, WIDE, AXES.replace("return V", "return V * [1, 1.000001, 1]"), "failed"),
        (AXES, WIDE, AXES.replace("return V", "return 0 * V"), "failed"),
    ],
    ids=range(10),
)
def test_only_what_rounding_decides_is_free(tmp_path, grade, solution, arguments, code, status):
    pack = small_pack(tmp_path, solution, arguments, 'sign_free = ["result"]' * (solution == AXES))
    for folder in (pack, recorded(pack)):
        [result] = grade({"f.py": code}, "f", packs=[folder], locate=False).exercises
        assert result.status == status, result.message


LOSS = "np.log(np.exp(z - z.max()).sum()) + (z.max() - z[0])"
LOSS_BY_LOGSUMEXP = "z.max() + np.log(np.exp(z - z.max()).sum()) - z[0]"
BATCHES = "[1e6 + rng.normal(size=n) for n in (4, 7)]"
SLOPE = "(np.tanh(x + h) - np.tanh(x - h)) / (2 * h)"
ANSWERS = {
    "a list of arrays": (
        "batches",
        BATCHES,
        "np.hstack(batches).var()",
        "sum(len(b) * (b.var() + (b.mean() - np.hstack(batches).mean()) ** 2) for b in batches) / 11",
        "np.mean(np.hstack(batches) ** 2) - np.hstack(batches).mean() ** 2",
    ),
    "lists of floats": (
        "x, y",
        "np.linspace(1, 3, 20).tolist(), rng.normal(size=20).tolist()",
        "np.polyfit(x, y, 6)",
        "np.linalg.pinv(np.vander(x, 7)) @ y",
        "np.polyfit(x, y, 6) * 1.0001",
    ),
    "lists of integers": (
        "A, b",
        "[[1000, 999], [999, 998]], [1, 2]",
        "np.linalg.solve(A, b)",
        "np.array([1000.0, -1001.0])",
        "np.array([1000.0, -1002.0])",
    ),
    "a loss of nearly 0": ("z", "np.array([39.0, 11.0])", LOSS, LOSS_BY_LOGSUMEXP, "1e-9"),
    "a loss of 0": ("z", "np.array([50.0, 1.0])", LOSS, "np.logaddexp(0, z[1] - z[0])", "1e-9"),
    "a tiny result with all its digits": (
        "x",
        "np.array([-40.0])",
        "np.logaddexp(0, x)",
        "np.log1p(np.exp(x))",
        "np.log(1 + np.exp(x))",
    ),
    "a finite difference": (
        "x, h",
        "np.array([-0.1321048632913019, 0.6404226504432821]), 1e-5",
        SLOPE,
        "np.tanh(x + h) / (2 * h) - np.tanh(x - h) / (2 * h)",
        "(np.tanh(x + h) - np.tanh(x)) / h",
    ),
    "finite differences of single numbers": (
        "x, h",
        "from [(np.array([x]), 1e-5) for x in [0.0, *np.linspace(0.1, 2, 40)]]",
        "(np.exp(x + h) - np.exp(x - h)) / (2 * h)",
        "np.exp(x) * np.sinh(h) / h",
        "(np.exp(x + h) - np.exp(x)) / h",
    ),
    "tiny numbers beside a zero": (
        "x, shift",
        "np.array([3e-100, 4e-100]), 0.0",
        "np.linalg.norm(x) + shift",
        "np.hypot(*x) + shift",
        "x.sum() + shift",
    ),
    "a missing value": (
        "x",
        "np.array([1.25, np.nan, rng.normal()])",
        "np.nanmean(x)",
        "x[x == x].mean()",
        "np.nansum(x) / 3",
    ),
    "labels that are text": (
        "y, name",
        "np.array(['cat', 'dog', 'cat', 'ox']), rng.choice(['cat', 'dog'])",
        "np.mean(y == name)",
        "list(y).count(name) / len(y)",
        "np.sum(y == name)",
    ),
    "NumPy's numbers in a list": (
        "x, dropped",
        "rng.normal(size=6), list(rng.permutation(6)[:2])",
        "np.delete(x, dropped)",
        "x[sorted(set(range(6)) - set(dropped))]",
        "x[dropped]",
    ),
}


@pytest.mark.parametrize("kind", ANSWERS)
def test_marking_and_handout_tell_right_from_wrong(tmp_path, grade, kind):
    parameters, arguments, *results = ANSWERS[kind]
    solution, right, wrong = (
        f"import numpy as np\ndef f({parameters}):\n    return {result}\n" for result in results
    )
    pack = small_pack(tmp_path, solution, arguments)
    for folder in (pack, recorded(pack)):
        reports = [
            grade({"f.py": code}, "f", packs=[folder], locate=False) for code in (right, wrong)
        ]
        assert [report.exercises[0].status for report in reports] == ["passed", "failed"]


def test_title_may_hold_mathematics(tmp_path):
    pack = small_pack(tmp_path, LOGSUMEXP, "rng.normal(size=3)", r"title = 'The $\nu \upsilon$'")
    exec(stub(catalog.load([pack]).find("f")), names := {})
    assert names["__doc__"] == r"The $\nu \upsilon$."


def test_recording_with_only_the_fields_of_2_0_0_opens(tmp_path, grade):
    pack = recorded(
        small_pack(tmp_path, AXES, "rng.normal(size=(7, 3))"), "entry_tolerances", "is_large"
    )
    codes = (AXES, AXES.replace("return V", "return 2 * V"))
    assert [grade({"f.py": code}, "f", packs=[pack]).exit_status for code in codes] == [0, 1]


def test_infinity_in_an_input_gives_no_warning_and_frees_nothing(tmp_path, grade):
    pack = small_pack(tmp_path, LOGSUMEXP, "np.array([[1.5, -np.inf], [-np.inf, rng.normal()]])")
    done = kata("pack", "check", pack)
    assert (done.returncode, "Warning" in done.stderr) == (0, False), done.stdout + done.stderr
    wrong = LOGSUMEXP.replace("return ", "return 1e-6 + ")
    assert grade({"f.py": wrong}, "f", packs=[pack], locate=False).exit_status == 1


def test_late_and_large_inputs_count(tmp_path, grade):
    pack = small_pack(
        tmp_path, "def f(x): return sum(x)", "from [[1.0] * n for n in [1] * 300 + [2]]"
    )
    with (pack / "f/inputs.py").open("a") as file:
        file.write("def large_inputs(rng):\n    yield np.ones(1031)\n")
    for wrong in ("sum(x) + (len(x) == 2)", "sum(x[:1000])"):
        files = {"f.py": f"def f(x): return {wrong}"}
        assert grade(files, "f", packs=[pack], locate=False).exit_status == 1


@pytest.mark.parametrize("wrong", ["np.log(np.exp(x).sum())", "1e30"])
def test_huge_answer_is_shown_beside_the_true_value(tmp_path, grade, wrong):
    pack = small_pack(tmp_path, LOGSUMEXP, "np.array([1001.0, 999.0])")
    files = {"f.py": f"import numpy as np\ndef f(x): return {wrong}"}
    [result] = grade(files, "f", packs=[pack], locate=False).exercises
    assert dict(result.feedback.rows)["expected"].startswith("1001")


@pytest.mark.parametrize(
    ("name", "status"), [("numpy.sum", "failed"), ("numpy.sun", "grader_error")]
)
def test_exercise_forbids_a_function(tmp_path, grade, name, status):
    pack = small_pack(tmp_path, "def f(x): return sum(x)", "np.ones(3)", f'forbid = ["{name}"]')
    for folder in [pack, recorded(pack)] if status == "failed" else [pack]:
        [result] = grade({"f.py": "def f(x): return x.sum()"}, "f", packs=[folder]).exercises
        assert (result.status, name in result.message) == (status, True)
