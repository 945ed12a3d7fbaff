"""The notebook's functions and the starter, in a real kernel."""

import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

import graders
from tests.grading.test_locating import BY_N, PCA
from tests.helpers import CENTER, kata, write

STATE = "import os, builtins, warnings, random; state = lambda: repr((os.getcwd(), os.listdir(), np.geterr(), len(warnings.filters), np.random.get_state()[1].sum(), random.getstate(), sys.stdout, sorted(vars(builtins)), calls))"
CELLS = {
    "setup": f"import sys, graders, numpy as np\ncalls = []\n{STATE}",
    "define": "# a comment\n" + PCA.replace("X - mean", "X"),
    "failure": "graders.check(pca_svd)",
    "hints": "print(*[graders.hint('pca_svd') for _ in range(3)], sep='\\n=====\\n')",
    "endless": "def center(X):\n    while len(X):\n        pass\nprint(graders.hint(center))",
    "messy": "import matplotlib.pyplot as plt\ndef mean_of(X):\n    calls.append(1); np.random.seed(1); np.seterr(all='raise')\n    return X.mean(axis=0, keepdims=True)\ndef center(X):\n    plt.scatter(X[:, 0], X[:, 1]); plt.show()\n    return X - mean_of(X), mean_of(X)",
    "untouched": "before = state(); result = graders.check('center'); print(result.status, state() == before)",
    "global": "X = np.ones((3, 2))\ndef center(table):\n    mean = X.mean(axis=0, keepdims=True)\n    return table - mean, mean\nprint(graders.check(center))",
    "forbidden": "import click\ndef center(X):\n    click.unstyle('')\n    return X - mean_of(X), mean_of(X)\nprint(graders.check(center).mistake)",
    "no source": "center = (lambda f: lambda X: (X - f(X), f(X)))(mean_of)\nprint(graders.check(center).status)",
    "dies": "def center(X):\n    import os; os._exit(1)\nprint(graders.check(center).message, len(calls))",
    "missing": "print(graders.check('whiten'))",
    "misspelt": "graders.check('centre')",
    "lesson": "graders.lesson('pca_eig')",
    "demo": "graders.demo('scree')",
    "next": f"{CENTER}graders.check(center)",
    "run": "table = np.eye(3)\ngraders.run(center, table)",
    "example": "graders.run(center)",
    "call": "graders.run('center', call='center(2 * table)')",
    "own demo": "graders.demo('center')",
    "demo of a function": "graders.demo(center)",
    "solution": "graders.solution(center)",
    "locked": "graders.solution('pca_svd')",
    "revealed": "graders.solution('pca_svd', reveal=True)",
    "backticks": "from graders.practice import hints, views\nprint(views.render('hint.html', hint=hints.Hint('', 'Try `a<b`.')))",
    "quiz": "graders.quiz('center')",
    "default": "axis = 0\ndef center(X, axis=axis):\n    mean = X.mean(axis=axis, keepdims=True)\n    return X - mean, mean\naxis = 1\nprint(graders.check(center).status)",
}


def run(notebook, folder):
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS.values())])
    cells = run(notebook, tmp_path_factory.mktemp("kernel"))

    def text_of(output):
        return (
            output.get("text")
            or output.get("data", {}).get("text/html")
            or "\n".join(output.traceback)
        )

    return {
        name: "".join(map(text_of, cell.outputs)) for name, cell in zip(CELLS, cells, strict=True)
    }


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("failure", "cell 2, line 5"),
        ("failure", "<mark>X</mark>"),
        ("failure", "<svg"),
        ("failure", "graders.hint(&#34;pca_svd&#34;)"),
        ("endless", "while len(X)"),
        ("untouched", "passed True"),
        ("global", "`X` is a global variable"),
        ("forbidden", "forbidden-import"),
        ("no source", "passed"),
        ("default", "passed"),
        ("dies", "exit status 1. 0"),
        ("missing", "Run the cell that defines whiten first."),
        ("lesson", "<math"),
        ("lesson", "data:image/svg+xml"),
        ("demo", "data:image/png"),
        ("next", "Next: <code>graders.check(&#34;pca_svd&#34;)</code>"),
        ("run", "center(table)"),
        ("run", "<b>mean</b> shape (1, 3)</code><pre>[[0.3333 0.3333 0.3333]]"),
        ("run", "cell 16, line 4"),
        ("example", "<b>mean</b> shape (1, 2)"),
        ("call", "[[0.6667 0.6667 0.6667]]"),
        ("own demo", "Using your center."),
        ("demo of a function", "Using your center."),
        ("solution", "def center("),
        ("locked", "does not pass yet"),
        ("revealed", "np.linalg.svd("),
        ("backticks", "Try <code>a&lt;b</code>."),
        ("quiz", "<summary>Answer</summary>"),
    ],
)
def test_cell_shows(shown, cell, words):
    assert words in " ".join(shown[cell].split())


def test_every_next_step_works_in_a_notebook(shown):
    assert not any(
        f"kata {word}" in it for it in shown.values() for word in ("check", "hint", "demo")
    )


def test_wrong_name_gets_one_line(shown):
    assert shown["misspelt"] == "No exercise is called 'centre'. Did you mean 'center'?"


def test_only_the_last_hint_shows_the_edit(shown):
    assert ["Xc = X - " in it for it in shown["hints"].split("=====")] == [False, False, True]


def test_script_gets_the_same_result_as_the_terminal(tmp_path):
    write(
        tmp_path,
        {"pca_svd.py": BY_N, "run.py": f"{BY_N}import graders\nprint(graders.check(pca_svd))"},
    )
    printed = subprocess.run([sys.executable, "run.py"], capture_output=True, text=True).stdout
    terminal = str(graders.grade("pca_svd.py", seed=0, isolation="process").exercises[0])
    assert printed.splitlines()[:-1] == terminal.splitlines()[:-1]
    assert "line 8" in printed


def test_quiz_reads_typed_answers_and_asks_again_if_it_cannot(monkeypatch, capsys):
    typed = iter(["z", "a", "q"])
    monkeypatch.setattr("builtins.input", lambda _prompt: next(typed))
    assert graders.quiz("pca_svd", seed=1) is None
    printed = capsys.readouterr().out
    assert ("one of these letters" in printed, "of 1 right" in printed) == (True, True)


def test_starter_for_someone_on_their_own_has_no_instructor_and_no_svg(tmp_path):
    said = kata("init", ".", "--notebook", "--track", "core").stdout
    assert ("--install" in said, "Jupyter or Colab" in said) == (True, False)
    written = "".join(file.read_text(encoding="utf-8") for file in tmp_path.iterdir())
    found = [words in written for words in ("instructor", "image/svg", "data:image/png")]
    assert found == [False, False, True]


def test_starter_runs_untouched_and_is_handed_in_as_it_is(tmp_path):
    assert (
        kata(
            "init", ".", "--notebook", "--track", "core", "--install", "git+https://example.org/k"
        ).returncode
        == 0
    )
    assert not (tmp_path / "exercises").exists()
    notebook = nbformat.read(tmp_path / "kata.ipynb", 4)
    nbformat.validate(notebook)
    outputs = [output for cell in run(notebook, tmp_path) for output in cell.outputs]
    assert ["not started" in it.data["text/plain"] for it in outputs] == [True] * 6
    [cell] = [it for it in notebook.cells if "def center(" in it.source]
    cell.source = cell.source.replace(
        "    raise NotImplementedError", CENTER.partition("(X):\n")[2]
    )
    calls = "graders.run(center); graders.quiz('center'); graders.solution('center', reveal=True)"
    notebook.cells.append(nbformat.v4.new_code_cell(calls))
    nbformat.write(notebook, tmp_path / "kata.ipynb")
    report = graders.grade("kata.ipynb", isolation="process")
    assert (report.score, report.max_score) == (10, 60)
    assert [note for note in report.notes if not note.startswith("Read ")] == []
