"""One homework after another, and all that can change between grading and uploading."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.classes import batch, column, gradebook
from tests.classroom.sheets.test_filling import contents
from tests.helpers import CENTER, FLAT_MEAN, ROOT, kata, solution, write, write_zip

RULES = 'title = "Homework {}"\n[exercises]\n{} = 100\n[late]\npercent_per_day = 10\n'
EXPORT = """\
Student,ID,SIS Login ID,Section,Homework 3 (3),Homework 4 (4),Final Score
    Points Possible,,,,100.00,20.00,(read only)
Alpha,101,a,A,{},,
Bravo,102,b,A,{},,
"""
DOWNLOAD = {"alpha_LATE_101_1_center.py": CENTER, "bravo_102_2_center.py": FLAT_MEAN}


def marks(title="Homework 3 (3)", folder="out"):
    """Return Alpha's and Bravo's marks, with None for a row that is left out."""
    return list(map(column(title, f"{folder}/gradebook-filled.csv").get, ["Alpha", "Bravo"]))


def fill(status=0):
    return gradebook("out", "--fill", "gradebook.csv", status=status)


def test_two_homeworks_in_a_row_by_the_readme():
    readme = (ROOT / "README.md").read_text("utf-8")
    lines = re.findall(r"^kata ((?:init handout|batch|gradebook) [^#\n]*)", readme, re.MULTILINE)
    init, grade, enter = lines

    def run(line, status=0):
        done = kata(*shlex.split(line))
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    write(Path(), {"hw3.toml": RULES.format(3, "center"), "gradebook.csv": EXPORT.format("", "")})
    write_zip(Path("submissions.zip"), DOWNLOAD)
    run(init)
    assert "alpha: Canvas marks it late, but gives no date" in run(grade)
    assert "lateness is not known:\n  alpha" in run(enter)
    assert marks(folder="results") == [None, "90"]
    assert column("total", "results/grades.csv") == {"alpha": "", "bravo": "90"}
    with zipfile.ZipFile("results/feedback-canvas.zip") as returned:
        as_text = returned.read("alpha_LATE_101_1_center.py").decode()
    for feedback in as_text, Path("results/feedback/alpha.html").read_text("utf-8"):
        assert "Your total is not yet known" in feedback
        assert re.search(r"not known  Total|Total</td><td[^>]*>not known", feedback)
    write(Path("results"), {"adjustments.csv": "student,days_late\nalpha,0"})
    run(enter)
    assert marks(folder="results") == ["100", "90"]

    before, code = contents("results"), solution("pca_svd")
    write(Path(), {"hw4.toml": RULES.format(4, "pca_svd"), "gradebook.csv": EXPORT.format(100, 90)})
    write_zip(
        Path("submissions.zip"),
        {"alpha_LATE_101_3_pca_svd.py": code, "bravo_102_4_pca_svd.py": code},
    )
    grade = grade.replace("hw3", "hw4")
    assert "holds the results of 'Homework 3', not 'Homework 4'" in run(grade, status=2)
    write(Path("results-4"), {"adjustments.csv": "student,days_late\nalpha,2"})
    run(grade.replace("results", "results-4"))
    run(enter.replace("results", "results-4"))
    assert Path("results-4/gradebook-filled.csv").read_text("utf-8-sig").splitlines() == [
        "Student,ID,SIS Login ID,Section,Homework 4 (4)",
        "    Points Possible,,,,20.00",
        "Alpha,101,a,A,16",
        "Bravo,102,b,A,20",
    ]
    assert contents("results") == before

    assert "has changed" not in run("gradebook results results-4 --out term")
    assert Path("term/grades.csv").read_text("utf-8").splitlines() == [
        "student,id,Homework 3,Homework 4,total,max,percent,missing,attention",
        "Alpha,101,100,80,180,200,90,,",
        "Bravo,102,90,100,190,200,95,,",
    ]


@pytest.fixture
def homework():
    write(Path(), {"hw.toml": RULES.format(3, "center"), "gradebook.csv": EXPORT.format("", "")})
    batch(write(Path("class"), DOWNLOAD), "--assignment", "hw.toml")


def test_gradebook_follows_the_assignment_file(homework):
    rules = RULES.format(3, "center").replace("100", "50") + "assume_days = 2\n"
    write(Path(), {"hw.toml": rules})
    assert "assume_days makes that 2" in fill()
    assert (marks(), column("total")) == (["80", "90"], {"alpha": "40", "bravo": "45"})
    write(Path(), {"hw.toml": RULES.format(4, "pca_svd")})
    assert "another title, so its stored copy is used" in fill()
    assert marks() == ["80", "90"]
    write(Path(), {"hw.toml": rules.replace("50", '{ forbid = ["numpy.mean"] }')})
    assert "Stale, so not filled" in fill(status=1)
    assert (marks(), Path("out/feedback-canvas.zip").exists()) == ([None, None], False)


def test_sheet_and_override_do_not_outlive_their_source(homework):
    fill()
    assert "Marks have changed" not in gradebook("out")
    assert marks() == [None, "90"]
    write(Path(), {"out/adjustments.csv": "student,exercise,score,comment\nbravo,center,95,"})
    write(Path("class"), {"bravo_102_5_center.py": CENTER})
    changed = "bravo: The work has changed since adjustments.csv gave 95 for center, and the new"
    for said in (batch("class"), gradebook("out")):
        assert "Marks have changed since gradebook-filled.csv was filled" in said
        assert changed in said
    assert not Path("out/gradebook-filled.csv").exists()
    write(Path(), {"out/adjustments.csv": "student,exercise,score,comment\nbravo,center,95,Still"})
    assert "changed" not in fill()
    assert marks() == [None, "95"]


def test_gradebook_sees_that_the_download_has_changed(homework):
    write(Path("out"), {"adjustments.csv": "student,score\n105,0"})
    gradebook("out")
    write(Path("class"), {"bravo_102_5_center.py": CENTER, "echo_105_6_center.py": CENTER})
    said = fill(status=1)
    assert ("bravo: The report is stale" in said, "now has work of echo" in said) == (True, True)
    assert marks() == [None, None]
    write(Path("class"), {"alpha_101_7_center.py": CENTER})
    assert "these marks are for the earlier work" in fill()
    said = batch("class")
    assert "0/3 done" in said
    assert "echo: The work has changed since adjustments.csv gave 0 for the total" in said
    assert "Marks that moved:\n  bravo: from 90 to 100 (center from 90 to 100)\n" in said


def test_each_joined_section_is_compared_with_its_own_download():
    for name, students in [("a", ["alpha"]), ("b", ["bravo", "charlie"])]:
        source = write(Path(name), {f"{student}.py": CENTER for student in students})
        batch(source, "--exercise", "center", "--seed", 1, out=f"out-{name}")
    assert "Needs attention" not in gradebook("out-a", "out-b") + gradebook("out")
    write(Path("b"), {"bravo.py": FLAT_MEAN})
    gradebook("out-a", "out-b", status=1)
    assert column("total") == {"alpha": "10", "bravo": "", "charlie": "10"}


def test_plain_folder_has_no_lateness():
    write(Path(), {"hw.toml": RULES.format(3, "center"), "gradebook.csv": EXPORT.format("", "")})
    write(Path("class"), {"alpha/center.py": CENTER, "bravo/center.py": CENTER})
    assert "student's work" in batch("class", out="class/alpha", status=2)
    write(Path("out"), {"adjustments.csv": "student,days_late\nbravo,1", "notes.txt": "mine"})
    assert "Lateness is not known for 1 of 2" in batch("class", "--assignment", "hw.toml")
    assert "<dt>Late</dt><dd>not known" in Path("out/index.html").read_text("utf-8")
    fill()
    assert (marks(), column("days_late")) == ([None, "90"], {"alpha": "", "bravo": "1"})
    write(Path(), {"hw.toml": RULES.format(3, "center") + "assume_days = 0"})
    fill()
    assert marks() == ["100", "90"]


def test_canvas_quiz_has_no_lateness():
    write(Path(), {"hw.toml": RULES.format(3, "center"), "gradebook.csv": EXPORT.format("", "")})
    source = write(Path("class"), {"alpha101_question_7_1_center.py": CENTER})
    assert "Lateness is not known for 1 of 1" in batch(source, "--assignment", "hw.toml")
    fill()
    assert marks() == [None, None]


def test_worksheet_older_than_the_work_gives_no_lateness():
    sheet = (
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
        "Participant 101,Alpha,Submitted for grading{},,100,{}"
    )
    write(Path(), {"hw.toml": RULES.format(3, "center"), "gradebook.csv": sheet.format("", "Mon")})
    for code, grade in [(FLAT_MEAN, "90"), (CENTER, "")]:
        source = write(Path("class"), {"Alpha_101_assignsubmission_file/center.py": code})
        batch(source, "--assignment", "hw.toml")
        fill()
        assert column("Grade", "out/gradebook-filled.csv") == {"Participant 101": grade}
    write(Path(), {"gradebook.csv": sheet.format(" - 1 day 2 hours late", "Wed")})
    fill()
    assert column("Grade", "out/gradebook-filled.csv") == {"Participant 101": "80"}


def test_worksheet_that_is_read_before_the_regrade_counts_after_it():
    sheet = (
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
        "Participant 101,Alpha,Submitted for grading - 2 hours late,,100,Tue"
    )
    write(Path(), {"hw.toml": RULES.format(3, "center"), "gradebook.csv": sheet})
    alpha, bravo = (
        f"{name}_assignsubmission_file/center.py" for name in ("Alpha_101", "Bravo_102")
    )
    batch(write(Path("class"), {alpha: FLAT_MEAN, bravo: CENTER}), "--assignment", "hw.toml")
    write(Path("class"), {alpha: CENTER})
    fill(status=1)
    batch("class")
    fill()
    assert column("Grade", "out/gradebook-filled.csv") == {"Participant 101": "90"}


INPUTS = """\
import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "lib"))
import sizes

def inputs(rng):
    files = [HERE / "data/s.txt", HERE / "../../far.md", *HERE.parent.glob("tables/*.txt")]
    yield (rng.normal(size=(sizes.ROWS, sum(int(file.read_text()) for file in files))),)
"""


def test_any_file_that_a_pack_reads_outdates_its_marks():
    files = {
        "private/twice/solution.py": "def twice(X):\n    return 2 * X",
        "private/twice/inputs.py": INPUTS,
        "private/twice/data/s.txt": "1",
        "private/lib/sizes.py": "ROWS = 3",
        "private/tables/a.txt": "1",
        "far.md": "1",
        "class/alpha/twice.py": "def twice(X):\n    return X + X",
    }
    batch(write(Path(), files) / "class", "--pack", "private")
    clutter = ["twice/.DS_Store", "twice/data/Thumbs.db", "twice/inputs.py~", "tables/.DS_Store"]
    write(Path("private"), dict.fromkeys(clutter, "x"))
    assert "0 graded, 1 unchanged" in batch("class")
    for name, text in {
        "private/twice/data/s.txt": "2",
        "private/lib/sizes.py": "ROWS = 40",
        "private/tables/b.txt": "1",
        "far.md": "2",
    }.items():
        write(Path(), {name: text})
        assert "The report is stale" in gradebook("out", status=1), name
        write(Path(), {name: files[name]}) if name in files else Path(name).unlink()
        assert "stale" not in gradebook("out"), name
    write(Path(), {"far.md": "2"})
    assert "1 graded, 0 unchanged" in batch("class")


def test_results_of_release_2_are_carried_on():
    shutil.copytree(ROOT / "tests/released/2.0.0/homework", ".", dirs_exist_ok=True)
    write(Path("out"), {"feedback/bravo.html": "my own words"})
    assert "kept in" in gradebook("out")
    assert column("total") == {"alpha": "80", "bravo": "90"}
    assert "seed 3" in batch("class", "--assignment", "hw3.toml")
    assert b"my own words" in contents("out/set-aside").values()
    fill()
    assert marks() == ["80", "90"]
