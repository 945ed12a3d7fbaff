"""The autograder zip, run in a folder laid out as Gradescope's is."""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.helpers import CENTER, CORE, FULL_SYSTEM, kata, notebook, solution, write


def test_zip_holds_the_scripts_and_the_graders():
    assert (
        kata("gradescope", "--out", "a.zip", "--exercise", "center", "--timeout", 5).returncode == 0
    )
    with zipfile.ZipFile("a.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert b"--exercise=center --timeout 5" in archive.read("run_autograder")
        assert {"setup.sh", "graders/katas/center/checks.py"} <= set(archive.namelist())


def test_graders_in_the_zip_need_nothing_that_was_left_out():
    kata("gradescope", "--out", "a.zip", "--exercise", "center")
    shutil.unpack_archive("a.zip", "source")
    write(Path("work"), {"center.py": CENTER.replace("axis=0", "axis=1")})
    options = ["--exercise=center", "--isolation=process", "--format=gradescope"]
    command = [sys.executable, "-m", "graders", "grade", "../work", *options]
    done = subprocess.run(command, cwd="source", capture_output=True, text=True)
    assert "axis=1" in json.dumps(json.loads(done.stdout or "{}")), done.stderr


def test_zip_holds_the_data_that_a_pack_reads_outside_an_exercise():
    kata("pack", "new", "mine", "distances")
    inputs = Path("mine/distances/inputs.py")
    reading = "import pathlib\nfor name in ('a.txt', '../b.txt'):\n    (pathlib.Path(__file__).parents[1] / name).read_text()\n"
    inputs.write_text(inputs.read_text() + reading)
    write(Path(), {"mine/a.txt": "1", "b.txt": "2", "mine/notes.txt": "3"})
    kata("gradescope", "--out", "a.zip", "--pack", "mine", "--track", "mine")
    shutil.unpack_archive("a.zip", "source")
    assert not Path("source/packs/mine/notes.txt").exists()
    write(Path("work"), {"distances.py": Path("mine/distances/solution.py").read_text()})
    options = ["--pack=packs/mine", "--track=mine", "--isolation=process"]
    command = [sys.executable, "-m", "graders", "grade", "../work", *options]
    done = subprocess.run(command, cwd="source", capture_output=True, text=True)
    assert "10/10" in done.stdout, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.skipif(not FULL_SYSTEM, reason="needs root: it installs packages and adds a user")
@pytest.mark.timeout(600)
def test_scripts_grade_as_an_unprivileged_user():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        kata("pack", "new", "mine", "distances")
        points = "".join(f"{name} = {{ points = 5 }}\n" for name in [*CORE, "distances"])
        rules = 'packs = ["mine"]\ndue = 2026-10-05T12:00:00Z\n[late]\npercent_per_day = 10\n'
        Path("hw.toml").write_text(f"{rules}[exercises]\n{points}")
        write(root, {"submission_metadata.json": '{"created_at": "2026-10-06T13:00:00Z"}'})
        kata("gradescope", "--out", "autograder.zip", "--assignment", "hw.toml")
        shutil.unpack_archive("autograder.zip", root / "source")
        shutil.copy(root / "source/run_autograder", root)
        subprocess.run(["bash", root / "source/setup.sh"], check=True)

        def results_for(files):
            shutil.rmtree(root / "submission", ignore_errors=True)
            write(root / "submission", files)
            subprocess.run(["bash", root / "run_autograder"], check=True)
            return json.loads((root / "results/results.json").read_text())

        prying = [
            f"open('{root}/source/graders/katas/center/checks.py')",
            f"open('{root}/source/packs/mine/distances/solution.py')",
            f"open('{root}/results/results.json', 'w')",
        ]
        files = {f"{name}.py": solution(name) for name in CORE}
        files["distances.py"] = Path("mine/distances/solution.py").read_text()
        results = results_for(files | {"center.py": "\n".join([*prying, CENTER])})
        assert (results["score"], results["extra_data"]["isolation"]) == (35 * 0.8, "user")
        assert results["output"].count("PermissionError") == 3
        wrong = results_for({"work.ipynb": notebook(CENTER.replace("axis=0", "axis=1"))})
        assert "axis=1" in json.dumps(wrong["tests"])
        assert "only 'essay.pdf'" in results_for({"essay.pdf": "%PDF"})["output"]
        shutil.rmtree(root / "environment")
        assert "fault of the grader" in results_for(files)["output"]
