"""The site in Chromium, as a learner uses it. These tests share one page, and so one Python."""

import json
import re
from pathlib import Path

import pytest

from graders.course.questions import predictions_of, recalls_of
from graders.course.stubs import stub
from graders.practice import demos
from graders.practice.demos import lab
from tests.audit.browser import on_the_site
from tests.audit.comparing import outcome_of
from tests.browser import browser  # noqa: F401
from tests.corpus import samples
from tests.helpers import CATALOG, CENTER, center_with, kata, notebook, solution, write, write_zip
from tests.sites import Learner, address, profile, site  # noqa: F401

# ruff: noqa: F811

STUBS_OF_2_0_0 = Path(__file__).parents[2] / "released/2.0.0/workspace/exercises"
DIVIDES_BY_N = solution("pca_svd").replace("(len(X) - 1)", "len(X)")
NEAR_A_TOLERANCE = [
    "pca_svd/gram-matrix-when-wide",
    "pca_svd/cutoff-at-1e-11",
    "ill_conditioning/cosine-basis",
]
"""Rounding could tip these. `python -m tests.audit browser` compares every submission."""


@pytest.fixture(scope="module")
def learner(browser, address):
    asked = []
    with profile(browser) as context:
        context.on("request", lambda request: asked.append(request.url))
        yield Learner(context.new_page(), address)
    assert [url for url in asked if not url.startswith((address, "blob:"))] == []


def test_from_a_mistake_to_a_pass(learner):
    page = learner.open("pca_svd", "solution").page
    printing = DIVIDES_BY_N.replace(
        "    Xc =", "    print('<img src=x onerror=alert(1)>')\n    Xc ="
    )
    verdict = learner.check(printing)
    assert all(it in verdict for it in ("8/10", "Did you divide by N?", "<img src=x onerror="))
    assert learner.verdict.locator("img").count() == 0
    assert learner.verdict.get_by_role("img", name="eight points").is_visible()
    assert page.locator(".wrong-line").inner_text().strip().startswith("explained =")
    assert "".join(page.locator(".wrong-part").all_inner_texts()) == "len(X)"
    assert "(len(X) - 1)" not in page.text_content("body")

    learner.write(solution("pca_svd"))
    learner.shows("You have edited the code since")
    assert page.locator(".wrong-line").count() == 0
    # Read in the same turn as the click, before any answer can have come.
    click = "async (it) => { it.click(); await 0; return document.querySelector('[role=status]').innerText }"
    assert "8/10" not in page.get_by_role("button", name="Check").evaluate(click)
    assert "10/10" in learner.outcome()
    learner.has_standing("pca_svd", "passed")
    learner.shows("(len(X) - 1)", page.locator("#solution"))


def test_hints_go_from_the_step_to_a_question_to_the_edit(learner):
    hints = learner.open("center").page.locator("#hints")
    learner.write(CENTER.replace("axis=0", "axis=1"))
    learner.press("Hint")
    learner.shows("Each column has its own mean", hints)
    learner.press("Show another hint")
    learner.shows("Along which axis", hints)
    assert "X.mean(axis=0, keepdims=True)" not in learner.page.text_content("body")
    learner.press("Show the change itself")
    learner.shows("X.mean(axis=0, keepdims=True)", hints)


def test_the_hint_on_an_endless_loop_does_not_wait_for_python_to_be_ended(learner):
    assert "10/10" in learner.open("center").check(CENTER)
    python = learner.page.workers[0]
    learner.write(center_with("while len(X): pass"))
    learner.press("Hint")
    learner.shows("brings this condition closer to being false")
    assert python in learner.page.workers
    assert "10/10" in learner.check(CENTER)


@pytest.mark.parametrize("name", NEAR_A_TOLERANCE)
def test_a_submission_gets_the_terminals_verdict(learner, name):
    [sample] = [one for one in samples() if one.id == name]
    usual = outcome_of(sample.grade_in_a_worker(), with_lines=False)
    assert usual.items() <= on_the_site(learner, sample).items()


def test_one_exercise_imports_another(learner):
    own = "    mean = X.mean(axis=0, keepdims=True)\n    Xc = X - mean\n"
    importing = solution("pca_svd").replace(
        own, "    from center import center\n    Xc, mean = center(X)\n"
    )
    learner.open("center").write(CENTER)
    assert "10/10" in learner.open("pca_svd").check(importing)
    learner.press("center.py")
    learner.write(CENTER.replace("X - mean", "X"))
    learner.has_standing("pca_svd", "edited")
    assert "imports your center, which fails" in learner.check()
    learner.press("pca_svd.py")
    learner.verdict.get_by_role("link", name="Open center").click()
    learner.shows("Centring the data")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("np.ones((50_000, 50_000))", "array is too big"),
        ("np.ones((12_000, 12_000))", "center ran out of memory (the limit is 1024 MB)."),
        ("import os; os._exit(1)", "center crashed Python."),
        ("import js", "'js' is not NumPy"),
        ("import matplotlib.pyplot as plt; print(plt.gca())", "A browser has no Matplotlib"),
    ],
)
def test_trouble_ends_in_a_verdict(learner, statement, words):
    verdict = " ".join(learner.open("center").check(center_with(statement)).split())
    assert (words in verdict, "0/10" in verdict) == (True, True), verdict
    assert "10/10" in learner.check(CENTER)


def test_a_new_check_takes_the_place_of_one_that_never_ends(learner):
    assert "10/10" in learner.open("center").check(CENTER)
    learner.start_check(center_with("while True: pass"))
    learner.press("Stop")
    assert learner.outcome().startswith("You stopped the check")
    assert "10/10" in learner.check(CENTER)


def test_run_shows_each_line_for_the_example_and_for_an_edited_call(learner):
    page = learner.open("center").page
    call, values = page.get_by_role("textbox", name="Call"), page.locator("#values")
    assert call.input_value().endswith("center(X)")
    learner.write("print('<b>top</b>')\n" + CENTER)
    learner.press("Run")
    learner.shows("<b>top</b>", values)
    call.fill("center(np.eye(3))")
    call.press("Enter")
    learner.shows("[[0.3333 0.3333 0.3333]]", values)
    learner.write(center_with("while True: pass"))
    height = page.locator("#editor").bounding_box()["height"]
    learner.press("Run")
    learner.shows("Running…")
    assert page.locator("#editor").bounding_box()["height"] == pytest.approx(height, abs=1)
    learner.press("Stop")
    learner.shows("You stopped the run.")
    assert "10/10" in learner.check(CENTER)


@pytest.mark.slow
def test_every_control_is_large_enough_for_a_finger(browser, address):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with profile(browser, **phone) as context:
        learner = Learner(context.new_page(), address).open("center")
        learner.check(CENTER)
        learner.shows("Next: ")
        learner.press("Exercises")
        controls = learner.page.locator("button, .button, nav > a, nav section a, select, textarea")
        for control in controls.filter(visible=True).all():
            box = control.bounding_box()
            assert min(box["width"], box["height"]) >= 44, control.evaluate("e => e.outerHTML")
        assert learner.page.evaluate("document.documentElement.scrollWidth") == 390


def test_quiz_marks_both_kinds_of_question_and_asks_the_missed_one_first(learner):
    page, exercise = learner.open("ill_conditioning", "quiz").page, CATALOG.find("ill_conditioning")
    by_text, missed = {it.ask: it for it in exercise.questions}, exercise.questions[1]
    predicted = {one.ask: one.answer for one in predictions_of(exercise)}
    count = len(by_text) + len(recalls_of(exercise)) + len(predicted)
    for number in range(1, count + 1):
        learner.shows(f"Question {number} of {count}")
        if question := by_text.get(text := page.locator("#asked").inner_text()):
            learner.press(question.wrong[0] if question is missed else question.right)
        elif text in predicted:
            page.get_by_label("Your answer").fill(predicted[text])
            page.keyboard.press("Enter")
        else:
            page.get_by_label("Your answer").fill("no idea")
            page.keyboard.press("Enter")
            learner.shows("Answer with a number")
            power = int(re.search(r"1e(\d+)", text)[1])
            page.get_by_label("Your answer").fill(str(2 * power if "lose" in text else 16 - power))
            page.keyboard.press("Enter")
        learner.press("Next question" if number < count else "Finish")
    learner.shows(f"{count - 1} of {count} right.")
    learner.press("Another round")
    assert page.locator("#asked").inner_text() == missed.ask


def test_demo_runs_on_the_learners_code_once_it_passes(learner):
    def digits():
        """The SVD's and the covariance route's, at a condition number of 1e12."""
        return [*map(float, page.get_by_role("row", name="1e+12").inner_text().split()[1:])]

    page = learner.open("ill_conditioning", "demo").page
    learner.shows("Using the reference ill_conditioning")
    assert digits() == [pytest.approx(5, abs=1.5), 0]
    # It is right on every input of the checks, and spoils only the demo's.
    marked = solution("ill_conditioning").replace(
        "return via_svd,", "return via_svd * (1.01 if X.shape == (100, 8) else 1),"
    )
    assert "10/10" in learner.check(marked)
    learner.shows("Using your ill_conditioning.")
    assert digits() == [2, 0]


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in demos.NAMES if name != "conditioning"])
def test_every_demo_runs_in_the_page(learner, name):
    exercise = lab.exercise_of(name).name
    assert "10/10" in learner.open(exercise).check(solution(exercise))
    learner.open(next(one.name for one in CATALOG.exercises if one.demo == name), "demo")
    learner.shows(f"Using your {exercise}.")
    assert learner.page.locator("#demo svg").count()


def test_an_untidy_zip_loads_and_the_download_can_be_graded(learner, tmp_path):
    learner.open("whiten").write("# my own attempt")
    by_helper = "from tools import fit as standardize\n"
    untidy = {
        "Homework 3/Whiten (1).PY": "\ufeff" + solution("whiten").replace("\n", "\r\n"),
        "Homework 3/standardize.py": by_helper,
        "Homework 3/tools.py": solution("standardize").replace("def standardize", "def fit"),
        "Homework 3/incremental_pca.py": stub(CATALOG.find("incremental_pca"))
        + "# only a plan so far\n",
        "Homework 3/kernel_pca.py": stub(CATALOG.find("kernel_pca")),
        "Homework 3/low_rank.py": stub(CATALOG.find("low_rank")) + "def helper(): return 1\n",
        "Homework 3/pca_eig.py": (STUBS_OF_2_0_0 / "pca_eig.py").read_text(),
        "Homework 3/scratch.py": "print('not imported')",
        "Homework 3/lora.ipynb": notebook("%matplotlib inline", solution("lora")),
        "__MACOSX/Homework 3/._whiten.py": "\0\5",
    }
    learner.open("low_rank").write("# my own attempt")
    said = learner.open("whiten").load(write_zip(tmp_path / "untidy.zip", untidy))
    assert "Loaded 5 files." in said
    assert "only drafts: 'low_rank.py'." in said
    assert "no exercise uses them: 'scratch.py'." in said
    names = ["standardize", "lora", "whiten"]
    for name in names:
        learner.has_standing(name, "passed")
    zipped = learner.download(tmp_path / "work.zip")
    report = kata("grade", zipped, "--format", "json", *(f"--exercise={it}" for it in names))
    assert json.loads(report.stdout)["score"] == 30

    learner.press("Undo")
    assert learner.editor.inner_text() == "# my own attempt"
    assert "whiten.py" in learner.load(zipped)
    learner.has_standing("whiten", "passed")


def test_text_under_a_coding_line_survives_a_download(learner, tmp_path):
    code = "# coding: latin-1\n" + center_with("assert len('café') == 4")
    learner.open("center").load(
        write(tmp_path, {"center.py": code.encode("latin-1")}) / "center.py"
    )
    learner.has_standing("center", "passed")
    zipped = learner.download(tmp_path / "work.zip")
    learner.press("Reset")
    learner.load(zipped)
    assert "len('café')" in learner.editor.inner_text()


@pytest.mark.slow
def test_the_checks_of_loaded_work_go_on_after_a_reload(learner, tmp_path):
    names = ["pca_eig", "power_iteration", "randomized_svd"]
    learner.load(write_zip(tmp_path / "work.zip", {f"{name}.py": solution(name) for name in names}))
    learner.page.reload()
    for name in names:
        learner.has_standing(name, "passed")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("work.zip", "not a zip", "'work.zip' is corrupt, or not a zip"),
        ("work.zip", "", "'work.zip' is corrupt, or not a zip"),
        ("essay.pdf", "%PDF", "only 'essay.pdf'"),
        ("low_rank.py", solution("low_rank").encode("utf-16"), "Save it as UTF-8"),
        ("low_rank.py", stub(CATALOG.find("low_rank")) + "# to do\n", "only drafts: 'low_rank.py'"),
    ],
    ids=["corrupt", "empty", "no code", "UTF-16", "a stub"],
)
def test_a_file_that_cannot_be_loaded_is_named_and_changes_nothing(
    learner, tmp_path, name, content, words
):
    learner.open("low_rank").write("# my own attempt")
    assert words in learner.load(write(tmp_path, {name: content}) / name)
    assert learner.editor.inner_text() == "# my own attempt"
