"""A handout is written whole, and carries nothing that is the instructor's."""

import math
import runpy
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from graders.cli import commands
from graders.common.errors import KataError
from tests.helpers import CENTER, KATA, kata, needs_linux, notebook, write

HOMEWORK = '# SECRET\ntitle = "Homework #3"\n[exercises]\ncenter = { points = 5 }  # SECRET\n'
PACK = {
    "private/double/solution.py": '# SECRET\ndef double(x):  # SECRET\n    """Twice x."""\n    # SECRET\n    return 2 * x\n',
    "private/double/inputs.py": "def inputs(rng):  # SECRET\n    yield (rng.normal(size=3),)\n",
    "private/double/exercise.toml": '# SECRET\ntitle = "Double"\n',
    "private/double/lesson.md": "# Double\n\nAdd.<!-- SECRET\n\n![SECRET](answer.png)\n-->\n\n`<!-- code -->`\n",
    "private/double/answer.png": "SECRET",
    "private/double/notes.txt": "SECRET",
    "pack.toml": 'packs = ["private"]  # SECRET\n[exercises]\ndouble = 5\n',
}


def init(*words):
    """Return what it said, or else its refusal."""
    done = CliRunner().invoke(commands.kata, ["init", *words], standalone_mode=False)
    assert isinstance(done.exception, KataError | None), done.exception
    return done.exception or done.output


def contents(folder="out"):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.fixture(autouse=True)
def _course(tmp_path):
    write(tmp_path, {"hw.toml": HOMEWORK, **PACK})


@pytest.mark.parametrize("form", [[], ["--notebook"]])
@pytest.mark.parametrize("assignment", ["hw.toml", "pack.toml"])
def test_no_comment_is_handed_out(assignment, form):
    assert "Wrote" in init("out", "--assignment", assignment, *form)
    text = b"".join(contents().values())
    assert (b"SECRET" in text, b"`<!-- code -->`" in text) == (False, assignment == "pack.toml")
    assert "Nothing is missing" in init("out", "--assignment", assignment, *form)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("exercises/center.py", CENTER),
        ("exercises/center.py~", CENTER),
        ("exercises/__pycache__/center.cpython-313.pyc", "compiled"),
        ("mine/try.py", CENTER),
        ("kata.ipynb", notebook(CENTER)),
        (".ipynb_checkpoints/kata-checkpoint.ipynb", notebook(CENTER)),
        (".kata/backups/center-2026-01-01-1.py", CENTER),
        (".kata/progress.json", "{}"),
        ("interviews/2026-01-01-1/center.py", ""),
        ("recorded/private/old/recording.json", "{}"),
        ("kata.toml", HOMEWORK),
    ],
    ids=range(11),
)
def test_folder_with_leftovers_is_refused_and_unchanged(name, content):
    init("out", "--assignment", "hw.toml")
    Path("out/README.md").unlink()
    before = contents(write(Path("out"), {name: content}))
    refusal = init("out", "--assignment", "hw.toml")
    assert (refusal.exit_status, contents()) == (2, before)
    assert f"too: {'.kata/' if name.startswith('.kata') else name}. " in str(refusal)


def test_started_notebook_is_refused():
    init("out", "--assignment", "hw.toml", "--notebook")
    file = Path("out/kata.ipynb")
    file.write_bytes(file.read_bytes().replace(b"raise NotImplementedError", b"return 1"))
    assert "too: kata.ipynb." in str(init("out", "--assignment", "hw.toml", "--notebook"))


def test_files_of_an_earlier_handout_are_named():
    init("out", "--assignment", "pack.toml")
    refusal = str(init("out", "--assignment", "hw.toml"))
    for name in ["exercises/double.py", "double/recording.json", "kata.toml", "README.md"]:
        assert name in refusal


def test_assignment_file_with_comments_may_not_lie_in_the_handout():
    write(Path("out"), {"hw.toml": HOMEWORK})
    assert "too: hw.toml." in str(init("out", "--assignment", "out/hw.toml"))


def test_instructors_own_additions_may_stay():
    init("out", "--assignment", "hw.toml")
    crlf = {name: text.replace(b"\n", b"\r\n") for name, text in contents().items()}
    own = {"README.md": "Ours", "exercises/helpers.py": "def show(X): pass", "center.csv": "1,2"}
    write(Path("out"), crlf | own | {".venv/pyvenv.cfg": "", ".venv/lib/center.py": CENTER})
    assert "Nothing is missing" in init("out", "--assignment", "hw.toml")


def test_learner_restores_a_missing_file_beside_their_work():
    write(Path(), {"two.toml": HOMEWORK + "lora = 5"})
    init("out", "--assignment", "two.toml")
    write(Path("out"), {"exercises/center.py": CENTER, ".kata/progress.json": "{}"})
    before = contents()
    Path("out/exercises/lora.py").unlink()
    assert init("out").startswith("Wrote exercises/lora.py")
    assert contents() == before


@needs_linux
def test_failed_init_leaves_no_half_written_file():
    command = ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh", *KATA, "init", "out", "--notebook"]
    failed = subprocess.run(command, capture_output=True, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert (failed.returncode, list(contents())) == (2, ["README.md"])
    assert kata("init", "out", "--notebook").stdout.startswith("Wrote kata.ipynb")
    init("whole", "--notebook")
    assert contents() == contents("whole")


@pytest.mark.parametrize("lost", ["double/recording.json", "double", ""])
def test_handout_that_has_lost_a_recording_says_to_get_it_again(lost):
    init("out", "--assignment", "pack.toml")
    Path("out/recorded/private", lost).rename("gone")
    done = kata("check", cwd="out")
    assert (done.returncode, "Get the handout again" in done.stderr) == (2, True)


def test_stub_of_a_pack_has_all_that_its_defaults_need(tmp_path):
    solution = (
        "from math import pi, sqrt\nEPS: float = 0.5\nTOL = 10 * EPS\n\n"
        "def scaled(X, tol=TOL, *, angle=pi + EPS):\n    return X * sqrt(2)\n"
    )
    inputs = "def inputs(rng):\n    yield (rng.normal(size=(3, 2)),)\n"
    write(tmp_path, {"own/scaled/solution.py": solution, "own/scaled/inputs.py": inputs})
    assert kata("init", "class", "--pack", "own").returncode == 0
    file = tmp_path / "class/exercises/scaled.py"
    scaled = runpy.run_path(file)["scaled"]
    assert (scaled.__defaults__, scaled.__kwdefaults__) == ((5,), {"angle": math.pi + 0.5})
    assert "sqrt" not in file.read_text()
