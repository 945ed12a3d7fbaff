"""Several homeworks, added up into one sheet."""

import shutil
from pathlib import Path

import pytest

from tests.classes import batch, column, gradebook, rows
from tests.helpers import CENTER, FLAT_MEAN, write

MOODLE = "_assignsubmission_file/center.py"
HOMEWORKS = {
    "one": (10, {"alpha_101_1_center.py": CENTER, "bravo_102_2_center.py": FLAT_MEAN}),
    "two": (30, {"alpha_101_3_center.py": FLAT_MEAN, "charlie_103_4_center.py": CENTER}),
    "teams": (20, {"red_101_5_center.py": CENTER}),
    "first": (10, {f"Alpha_1{MOODLE}": CENTER, f"Bravo_2{MOODLE}": FLAT_MEAN}),
    "second": (10, {f"Bravo_1{MOODLE}": CENTER, f"Team A_9{MOODLE}": FLAT_MEAN}),
    "teams-again": (20, {"red_101_6_center.py": CENTER}),
    "namesakes": (
        10,
        {f"Alpha_3{MOODLE}": CENTER, f"Alpha_4{MOODLE}": FLAT_MEAN, f"Bravo_5{MOODLE}": CENTER},
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    for name, (points, files) in HOMEWORKS.items():
        write(folder, {f"{name}.toml": f"[exercises]\ncenter = {points}"})
        source, rules = write(folder / "in" / name, files), folder / f"{name}.toml"
        batch(source, "--assignment", rules, "--no-locate", out=folder / name)
    return folder


@pytest.fixture(autouse=True)
def _copied(graded, tmp_path):
    shutil.copytree(graded, tmp_path, dirs_exist_ok=True)


def table():
    return [",".join(list(row.values())[:-1]) for row in rows()]


def fill(homework, sheet):
    gradebook(homework, "--fill", write(Path(), {"w.csv": sheet}) / "w.csv", out=homework)


def test_each_student_has_a_row_and_each_homework_a_column():
    write(Path("two"), {"adjustments.csv": "student,score\n102,EX"})
    said = gradebook("one", "two")
    assert list(rows()[0])[:7] == ["student", "id", "one", "two", "total", "max", "percent"]
    assert table() == [
        "alpha,101,10,27,37,40,92.5,",
        "bravo,102,9,EX,9,10,90,",
        "charlie,103,,30,30,40,75,one",
    ]
    assert "counts as 0:\n  charlie: one" in said
    write(Path("one"), {"adjustments.csv": "student,score\nalpha,4"})
    assert "grades.csv' was made from them" in gradebook("one", out="one")
    gradebook("one", "two")
    assert column("total")["alpha"] == "31"
    assert "was made from them" not in gradebook("one", out="one")


def test_mark_that_is_not_known_leaves_no_total():
    write(Path("one"), {"work/bravo.json": '{"format_version": 1}'})
    assert "bravo: one: Stale" in gradebook("one", "two", status=1)
    assert column("total") == {"alpha": "37", "bravo": "", "charlie": "30"}


def test_other_members_of_a_canvas_group_get_no_zero():
    assert "bravo: teams: No submission of their own" in gradebook("one", "teams")
    assert column("total") == {"alpha": "30", "bravo": ""}


def test_moodle_students_go_by_name_and_teams_by_the_worksheet():
    sheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 5,Alpha,Team A,,10"
    fill("second", sheet)
    gradebook("first", "second")
    assert table() == ["Alpha,,10,9,19,20,95,", "Bravo,,9,10,19,20,95,"]


def test_group_that_hands_in_every_homework_leaves_no_zero():
    for homework in ("teams", "teams-again"):
        fill(homework, "Student,ID\nAlpha One,101\nBravo Two,102")
    gradebook("teams", "teams-again")
    assert column("total") == {"Alpha One": "40", "Bravo Two": ""}


def test_moodle_namesakes_get_no_total():
    assert "Several submissions have this name" in gradebook("first", "namesakes")
    assert column("total") == {"Alpha": "", "Bravo": "19"}
    lines = ["Participant 1,Alpha,,10", "Participant 2,Bravo,,10", "Participant 7,Bravo,,10"]
    fill("first", "\n".join(["Identifier,Full name,Grade,Maximum Grade", *lines]))
    assert "Bravo: first: Several students" in gradebook("first", "second")
    assert column("total")["Bravo"] == ""


def test_work_that_matches_two_rows_counts_for_neither():
    fill("first", "Student,ID\nAlpha,101\nAlpha,104\nBravo,102")
    gradebook("first", "one")
    assert {row["id"]: row["total"] for row in rows()} == {"101": "", "104": "", "102": "18"}


def test_term_and_homework_never_share_a_folder():
    assert "an --out of its own" in gradebook("one", "two", out="two", status=2)
    assert "marks of one" in gradebook("one", "two", "--fill", "one.toml", status=2)
    assert "the same homework" in gradebook("one", "two", shutil.copytree("two", "2"), status=2)
    gradebook("one", "two")
    assert "holds a term's sheet" in gradebook("one", status=2)
