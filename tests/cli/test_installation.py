"""`pytest graders`, a wheel, and an installation that is broken."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from graders.course.stubs import stub
from tests.helpers import (
    CATALOG,
    CENTER,
    CORE,
    FLAT_MEAN,
    copy_of_checkout,
    kata,
    needs_sandbox,
    solution,
    write,
)


def pytest_graders(checkout, *words):
    command = [sys.executable, "-m", "pytest", *(words or ["graders"])]
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    return subprocess.run(command, cwd=checkout, env=env, capture_output=True, text=True)


@pytest.fixture
def checkout(tmp_path):
    stubs = {f"exercises/{it.file_name}": stub(it) for it in CATALOG.select(["all"])}
    return write(copy_of_checkout(tmp_path / "checkout"), stubs)


def test_pytest_graders_on_stubs_and_on_solutions(checkout):
    untouched = pytest_graders(checkout)
    assert (untouched.returncode, "6 failed" in untouched.stdout) == (1, True)
    assert "center: not started" in untouched.stdout
    assert "NotImplementedError" not in untouched.stdout
    write(checkout, {f"exercises/{name}.py": solution(name) for name in CORE})
    solved = pytest_graders(checkout)
    assert (solved.returncode, "60/60" in solved.stdout) == (0, True)
    assert "lora: not started" in pytest_graders(checkout, "graders/katas/lora").stdout


@needs_sandbox
def test_pytest_graders_confines_a_submission(checkout, tmp_path):
    outside = tmp_path / "outside.txt"
    write(tmp_path, {"theirs/center.py": f"open({str(outside)!r}, 'w')\n{CENTER}"})
    done = pytest_graders(checkout, "graders/katas/center", f"--submission={tmp_path / 'theirs'}")
    assert (done.returncode, outside.exists()) == (0, False)


def test_pytest_graders_shows_no_source(checkout):
    write(checkout, {"exercises/center.py": FLAT_MEAN})
    output = pytest_graders(checkout, "graders", "--full-trace", "--showlocals", "--tb=long").stdout
    assert "mean has the wrong shape" in output
    for source in ["def ", "for call in calls", "keepdims", "expect_"]:
        assert source not in output


@pytest.fixture(scope="module")
def site_packages(tmp_path_factory):
    """The wheel, unpacked where pip would put it."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(folder)]
    subprocess.run(build, cwd=copy_of_checkout(folder / "source"), check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        assert not any(
            name.startswith(("exercises", "solutions", "tests")) for name in wheel.namelist()
        )
        wheel.extractall(folder / "[a]/site-packages")
    return folder / "[a]/site-packages"


def test_wheel_gives_the_same_report_and_every_practice_command(site_packages, tmp_path):
    env = {"PYTHONPATH": str(site_packages)}
    assert kata("init", ".", env=env).returncode == 0
    write(tmp_path, {"exercises/pca_svd.py": solution("pca_svd").replace("X - mean", "X")})
    grade = ["grade", ".", "--seed", 3, "--format", "json"]
    from_wheel = kata(*grade, env=env).stdout
    assert json.loads(from_wheel)["exercises"][2]["mistake"] == "not-centered"
    assert from_wheel == kata(*grade).stdout
    for words in [
        "lesson center",
        "hint center",
        "solution center --reveal",
        "reset pca_svd",
        "quiz",
        "demo scree",
    ]:
        assert kata(*words.split(), env=env).returncode == 0, words


def test_gradescope_zip_from_a_wheel_holds_no_solution(site_packages):
    """A wheel has the solutions inside the package that the zip is made from."""
    line = b"explained = S[:k] ** 2 / (len(X) - 1)"
    assert any(line in file.read_bytes() for file in site_packages.rglob("*.py"))
    kata("gradescope", "--out", "a.zip", env={"PYTHONPATH": str(site_packages)})
    with zipfile.ZipFile("a.zip") as archive:
        assert "graders/katas/pca_svd/checks.py" in archive.namelist()
        assert not any(line in archive.read(name) for name in archive.namelist())


@needs_sandbox
def test_sandbox_hides_an_installed_package(site_packages, tmp_path):
    look = f"import os\nprint(os.listdir({str(site_packages)!r}))\nassert not os.listdir({str(site_packages / 'graders')!r})\n"
    write(tmp_path, {"center.py": look + CENTER})
    words, env = (
        ["grade", "center.py", "--format", "json", "--isolation"],
        {"PYTHONPATH": str(site_packages)},
    )
    notes = [
        json.loads(kata(*words, level, env=env).stdout)["notes"] for level in ("sandbox", "process")
    ]
    assert list(map(len, notes)) == [0, 1]


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("katas/center/checks.py", "import nothing_of_the_kind"),
        ("runners/worker/session.py", "raise SystemExit('broken')"),
        ("authoring/numerics/truth.py", None),
        ("grading/verdict/scoring.py", "def check_result(*_): raise RuntimeError('broken')"),
    ],
)
def test_broken_installation_is_never_the_learners_zero(checkout, file, content):
    write(checkout, {f"graders/{file}": content}) if content else (
        checkout / "graders" / file
    ).unlink()
    write(checkout, {"center.py": CENTER})
    done = kata(
        "grade", checkout / "center.py", "--format", "json", env={"PYTHONPATH": str(checkout)}
    )
    [result] = json.loads(done.stdout)["exercises"]
    assert (done.returncode, result["status"], result["max_score"]) == (3, "grader_error", 0)
