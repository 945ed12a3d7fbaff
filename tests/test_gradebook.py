"""Marks into an LMS's sheet, and the instructor's adjustments."""

import shutil
from pathlib import Path

import pytest

from tests.classes import batch, column, gradebook, rows
from tests.helpers import CENTER, FLAT_MEAN, write

ASSIGNMENT = (
    'title = "Week 3"\n[late]\npercent_per_day = 10\nmax_days = 3\n[exercises]\ncenter = 10'
)
DOWNLOADS = {
    "canvas": {
        "onealpha_LATE_12_34_center.py": CENTER,
        "twobravo_13_36_center.py": FLAT_MEAN,
        "threecharlie_15_text.html": "",
        "team_1_105_9005_center.py": CENTER,
        "echo7106_question_1_9006_center.py": FLAT_MEAN,
    },
    "moodle": {
        "Alpha One_101_assignsubmission_file/center.py": CENTER,
        "Bravo Two_102_assignsubmission_file/center.py": FLAT_MEAN,
        "Team A_11_assignsubmission_file/center.py": CENTER,
        "Team B_12_assignsubmission_file/center.py": FLAT_MEAN,
    },
}
WORKSHEET = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Feedback comments\r\n"
)


@pytest.fixture(scope="module")
def batches(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("batches"), {"hw.toml": ASSIGNMENT})
    choices = {"canvas": ["--exercise", "center"], "moodle": ["--assignment", folder / "hw.toml"]}
    for lms, files in DOWNLOADS.items():
        batch(write(folder / "in" / lms, files), *choices[lms], out=folder / lms)
    return folder


@pytest.fixture
def canvas(batches):
    shutil.copytree(batches / "canvas", "out")


@pytest.fixture
def moodle(batches):
    shutil.copytree(batches / "moodle", "out")


def fill(sheet, *words, status=0):
    write(Path(), {"sheet.csv": sheet})
    return gradebook("out", "--fill", "sheet.csv", *words, status=status)


def filled(title):
    return [row[title] for row in rows("out/sheet-filled.csv")]


def test_canvas_sheet_accounts_for_everyone(canvas):
    sheet = (
        "Student,ID,Notes,Essay (7),PCA kata (8),Final Score\r\n"
        "    Points Possible,,,5.00,20.00,(read only)\r\n"
        '"One, Alpha",12,- see me,4,{},80\r\n'
        '"Two, Bravo",13,"a\nb",3,EX,60\r\n'
        '"Three, Charlie",15,,5,,100\r\n'
        '"Four, Delta",105,,,{},\r\n'
        "Echo7,106,,,{},\r\n"
        "=Absent,7106,,,,\r\n"
    )
    said = fill(sheet.format("", "", ""))
    assert Path("out/sheet-filled.csv").read_bytes().decode("utf-8-sig") == sheet.format(20, 20, 18)
    for words in [
        "Excused in the sheet:\n  twobravo",
        "no submission:\n  =Absent",
        "Unreadable submission:\n  threecharlie",
        "as a group's is:\n  team_1 (Four, Delta)",
    ]:
        assert words in said


def test_marks_are_never_replaced_silently(canvas):
    sheet = "Student,ID,PCA reading quiz (70),Homework 5 (72)\nOne,12,3,{}\nTwo,13,4,{}\n"
    assert "Give --column one of" in fill(sheet.format("", ""), status=2)
    fill(sheet.format("", ""), "--column", "homework 5")
    assert "Changed (--keep leaves these):\n  onealpha: from 7 to 10\n" in fill(sheet.format(7, 9))
    assert (filled("PCA reading quiz (70)"), filled("Homework 5 (72)")) == (["3", "4"], ["10", "9"])
    assert "onealpha: 7, not 10" in fill(sheet.format(7, ""), "--keep")
    assert filled("Homework 5 (72)") == ["7", "9"]


@pytest.mark.parametrize(
    ("sheet", "words", "expected"),
    [
        ("\ufeffIdentifier,Full name,Grade,Maximum Grade\r\nParticipant 102,Bravo Two,,100.000\r\n", [], "90,100.000"),
        ("Title\n\nIDENTIFIER;Full name; grade ;Maximum grade\nParticipant 102;Bravo Two;;5,00\n;;;\n", [], ";4,5;5,00"),
        ("ID,Name,Bewertung,Bestwertung\nTeilnehmer/in102,Bravo Two,,10\n", ["--column", "Bewertung"], "Two,9,10"),
        ('Student,ID,Section\n"Two, Bravo",101,A\n', [], "101,A,9"),
        ("LastName,FirstName,ID,Section\nTwo,Bravo,1,A\n", [], "1,A,9"),
        ("Student,ID,Essay (7)\nBravo Two,1,4\n", [], "1,4,9"),
        ("Student,ID,Week 3 (6),PCA (7)\nBravo Two,1,,2\n", [], "1,9,2"),
        ("Student,ID,Task (7)\nPuntos posibles,,3.0E+01\nBravo Two,1,\n", [], "1,27"),
        ('Student,ID,Task (7)\nPoints Possible,,"1,000.00"\nBravo Two,1,\n', [], "1,900"),
    ],
    ids=["plain", "resaved", "translated", "by name", "split names", "new column", "by title", "only column", "thousands"],
)  # fmt: skip
def test_sheet_as_people_have_it(moodle, sheet, words, expected):
    fill(sheet, *words)
    assert Path("out/sheet-filled.csv").read_text("utf-8").splitlines()[-1].endswith(expected)


@pytest.mark.parametrize(
    ("sheet", "words", "said", "status"),
    [
        ("Student,ID,PCA 1 (7),PCA 2 (8)\nBravo Two,1,,\n", [], "Give --column one of: 'PCA 1 (7)'", 2),
        ('Student,ID,PCA (7)\nPoints Possible,,"1,000"\nBravo Two,1,\n', [], "not a plain number", 2),
        ('Identifier,Full name,Grade,Scale\nParticipant 102,Bravo Two,,"No\nYes"\n', [], "on a scale", 2),
        ("Student,ID,PCA (7)\nBravo Two,1,\n", ["--column", "ID"], "says who a student is", 2),
        ("name,points\nalpha,1\n", [], "neither a Canvas gradebook", 2),
        ("Student,ID\né,1".encode("cp1252"), [], "not UTF-8", 2),
        ("Student,ID,PCA (7)\nZulu,1,\n", [], "No row of the sheet matches", 1),
        # Team A's number is this participant's, and nothing says who is in the team.
        (WORKSHEET + "Participant 11,Zulu,,,10,Yes,\n", [], "No row of the sheet matches", 1),
    ],
    ids=range(8),
)  # fmt: skip
def test_doubtful_sheet_is_not_filled(moodle, sheet, words, said, status):
    assert said in fill(sheet, *words, status=status)
    assert not Path("out/sheet-filled.csv").exists()


@pytest.mark.parametrize("header", ["Identifier,Full name,Status,Group", "ID,Name,Status,Gruppe"])
def test_every_member_of_a_moodle_team_gets_its_mark(moodle, header):
    members = [(11, "Charlie", "Team B"), (12, "Delta", "Team A"), (13, "Echo", "Team A")]
    lines = [f"Participant {number},{name},,{team},,10" for number, name, team in members]
    fill("\n".join([f"{header},Grade,Maximum Grade", *lines]))
    assert filled("Grade") == ["9", "10", "10"]


@pytest.mark.parametrize(
    ("late", "grade", "attention"),
    [
        ("", "10", False),
        (" - 3 mins 2 secs late", "9", False),
        (" - 1 day 2 hours late - Graded", "8", False),
        (" - 2 days late", "8", True),
        (" - 3 days 1 hour late", "0", False),
        (" - Extension granted until: Monday, 5 October 2026", "10", False),
    ],
)
def test_moodle_lateness_comes_from_the_worksheet_and_is_kept(moodle, late, grade, attention):
    fill(f'{WORKSHEET}Participant 101,Alpha One,"Submitted for grading{late}",,10,Yes,')
    gradebook("out")
    row = rows()[0]
    assert (filled("Grade"), row["total"], bool(row["attention"])) == ([grade], grade, attention)


def test_moodle_comments_and_locked_rows_are_the_instructors(moodle):
    sheet = (
        WORKSHEET
        + "Participant 101,Alpha One,,,10,Yes,- see me\nParticipant 102,Bravo Two,,,10,{},"
    )
    assert "Moodle allows no change:\n  Bravo Two" in fill(sheet.format("No"))
    assert (filled("Grade"), filled("Feedback comments")) == (["10", ""], ["- see me", ""])
    fill(sheet.format("Yes"))
    assert filled("Feedback comments")[1].startswith("Total: 9 of 10 points. center: Your mean")
    write(Path("out"), {"adjustments.csv": "student,score,comment\n102,8,<b>"})
    fill(Path("out/sheet-filled.csv").read_bytes())
    assert filled("Feedback comments")[1].startswith("Total: 8 of 10 points.")
    assert "&lt;b&gt;" in filled("Feedback comments")[1]


@pytest.mark.parametrize(
    "text",
    [
        "student,exercise,score,days_late,comment\nBravo Two,center,7.5,2,Well done",
        "\ufeffSTUDENT;Exercise;Score;Days late;Comment\r\n;;;;\r\n\r\n102;Center;7,5;2,0;Well done\r\n",
        "sep=;\nWeek 3\nscore;student;exercise;days_late;;\n7,5; bravo two ;center.py\n;102;;2;;",
        'student\texercise\tscore\tdays_late\n102.0\tcenter\t"7,50"\t2',
    ],
    ids=range(4),
)
def test_adjustments_as_a_spreadsheet_saves_them(moodle, text):
    write(Path("out"), {"adjustments.csv": text})
    gradebook("out")
    assert [rows()[1][it] for it in ("center", "raw", "days_late", "total")] == [
        "7.5",
        "9",
        "2",
        "6",
    ]
    assert Path("out/adjustments.csv").read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("student,score\n\nBravo Too,1", "line 3: No student is called 'Bravo Too'. Did you mean 'Bravo Two'?"),
        ("student,exercise\n102,centre", "line 2: No exercise is called 'centre'. Did you mean 'center'?"),
        ("student,scor\n102,1", "line 1: No column is called 'scor'. Did you mean 'score'?"),
        ("student,score\n102,7,5", "line 2: A cell has no column"),
        ("student,score\n102,nan", "line 2: The score must be a number"),
        ("student,days_late\n102,-1", "line 2: days_late must be"),
        ("student,score\n102,1\nBravo Two,2", "line 3: An earlier line"),
        ("102,center,1", "line 1: The columns must be named"),
    ],
    ids=range(8),
)  # fmt: skip
def test_wrong_adjustment_is_named_and_nothing_is_written(batches, text, words):
    write(Path("out"), {"adjustments.csv": text})
    assert words in gradebook(batches / "moodle", status=2)
    assert [file.name for file in Path("out").iterdir()] == ["adjustments.csv"]


def test_override_settles_an_unreadable_submission(canvas):
    write(Path("out"), {"adjustments.csv": "student,score\nthreecharlie,6\n13,90"})
    fill("Student,ID,PCA (7)\nThree,15,\n")
    assert filled("PCA (7)") == ["6"]
    attention = column("attention")
    assert (attention["threecharlie"], "90 of 10" in attention["twobravo"]) == ("", True)
    assert "adjustments.csv' is not applied" in gradebook("out", out="elsewhere")


def test_edited_grades_are_set_aside(canvas):
    assert "edited" not in gradebook("out")
    write(Path("out"), {"grades.csv": "my own marks"})
    assert "grades.csv was edited" in gradebook("out")
    assert [file.read_text() for file in Path("out").glob("grades-edited-*")] == ["my own marks"]
