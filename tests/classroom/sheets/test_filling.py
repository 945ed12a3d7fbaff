"""Marks into an LMS's sheet, and the instructor's adjustments."""

import csv
import io
import random
import shutil
from pathlib import Path

import pytest

from tests.classes import batch, column, gradebook, rows
from tests.helpers import CENTER, FLAT_MEAN, write

ASSIGNMENT = (
    'title = "Week 3"\n[exercises]\ncenter = 10\n[late]\npercent_per_day = 10\nmax_days = 3\n'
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


@pytest.fixture
def on_time(moodle):
    write(Path("out"), {"adjustments.csv": "student,days_late\n102,0"})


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
    assert Path("out/sheet-filled.csv").read_bytes().decode("utf-8-sig").splitlines() == [
        "Student,ID,PCA kata (8)", "    Points Possible,,20.00", '"One, Alpha",12,20',
        '"Four, Delta",105,20', "Echo7,106,18",
    ]  # fmt: skip
    for words in [
        "Excused in the sheet:\n  twobravo",
        "no submission:\n  =Absent",
        "Unreadable submission:\n  threecharlie",
        "as a group's is:\n  team_1 (Four, Delta)",
    ]:
        assert words in said


def test_only_our_own_marks_are_replaced(canvas):
    sheet = "Student,ID,Quiz (70),Homework 5 (72)\nPoints Possible,,5,10\nOne,12,3,{}\nTwo,13,4,{}"
    said = fill(sheet.format(80, ""), "--column", "homework 5")
    assert "(--replace replaces these):\n  onealpha: 80, not 10\n" in said
    assert filled("Homework 5 (72)") == ["10", "9"]
    write(Path("out"), {"adjustments.csv": "student,score\n13,8"})
    for cells, words, expected in [
        (("9.00", "9.00"), ["--keep"], []),
        (("9.00", "9.00"), [], ["8"]),
        ((80, "A"), [], []),
        ((80, "EX"), ["--replace"], ["10"]),
    ]:
        fill(sheet.format(*cells), *words)
        assert filled("Homework 5 (72)")[1:] == expected
    assert "Give one" in fill(sheet, "--keep", "--replace", status=2)
    assert "No column is called 'homework 5'" in fill(sheet.replace("k 5", "k 6"), status=2)


@pytest.mark.parametrize("other", ["PCA Quiz (7)", "Final Exam (7)", "Week 30 (7)", "PCA kata (7)"])
def test_column_is_never_guessed(on_time, other):
    said = fill(f"Student,ID,Section,{other}\nPoints Possible,,,50\nBravo Two,1,A,")
    assert "That column is new" in said
    assert rows("out/sheet-filled.csv")[1] == {
        "Student": "Bravo Two", "ID": "1", "Section": "A", "Week 3": "9",
    }  # fmt: skip
    write(Path("out"), {"adjustments.csv": "student,score\n102,8"})
    fill(f"Student,ID,{other},Week 3 (8)\nPoints Possible,,50,10\nBravo Two,1,,9.00")
    assert filled("Week 3 (8)") == ["10", "8"]


@pytest.mark.parametrize(
    ("sheet", "words", "expected"),
    [
        ("\ufeffIdentifier,Full name,Grade,Maximum Grade\r\nParticipant 102,Bravo Two,,100.000\r\n", [], "90,100.000"),
        ("Title\n\nIDENTIFIER;Full name; grade ;Maximum grade\nParticipant 102;Bravo Two;;5,00\n;;;\n", [], ";4,5;5,00"),
        ("ID,Name,Bewertung,Bestwertung\nTeilnehmer/in102,Bravo Two,,10\n", ["--column", "Bewertung"], "Two,9,10"),
        ('Student,ID,Section\n"Two, Bravo",101,A\n', [], "101,A,9"),
        ("LastName,FirstName,ID,Section\nTwo,Bravo,1,A\n", [], "1,A,9"),
        ("Student,ID,Essay (7)\nBravo Two,1,4\n", [], "Two,1,9"),
        ("Student,ID,Week 3 (6),PCA (7)\nBravo Two,1,,2\nPoints Possible,,20,5\n", [], "Two,1,18"),
        ("Student,ID,Week 3 (7)\nPuntos posibles,,3.0E+01\nBravo Two,1,\n", [], "1,27"),
        ('Student,ID,Week 3 (7)\nPoints Possible,,"1,000.00"\nBravo Two,1,\n', [], "1,900"),
    ],
    ids=["plain", "resaved", "translated", "by name", "split names", "new column", "points last", "translated points", "thousands"],
)  # fmt: skip
def test_sheet_as_people_have_it(on_time, sheet, words, expected):
    fill(sheet, *words)
    assert Path("out/sheet-filled.csv").read_text("utf-8").splitlines()[-1].endswith(expected)


@pytest.mark.parametrize(
    ("sheet", "words", "said", "status"),
    [
        ("Student,ID,Week 3 (7),Week 3 (8)\nBravo Two,1,,\n", [], "Give --column one of: 'Week 3 (7)'", 2),
        ('Student,ID,Week 3 (7)\nPoints Possible,,"1,000"\nBravo Two,1,\n', [], "not a plain number", 2),
        ("Student,ID,Week 3 (7)\nBravo Two,1,\n", [], "no Points Possible", 2),
        ("Identifier,Full name,Grade\nParticipant 102,Bravo Two,\n", [], "no Maximum Grade", 2),
        ("Student,ID,Quiz (6),Week 3 (7)\nPoints Possible,,5,10\nBravo Two,1,4,5,\n", [], "line 3", 2),
        (WORKSHEET + "Participant 102,Bravo Two,,,10,Yes,\n", ["--column", "Status"], "no grades", 2),
        ('Identifier,Full name,Grade,Scale\nParticipant 102,Bravo Two,,"No\nYes"\n', [], "on a scale", 2),
        ("Student,ID,PCA (7)\nBravo Two,1,\n", ["--column", "ID"], "says who a student is", 2),
        ("name,points\nalpha,1\n", [], "neither a Canvas gradebook", 2),
        ("Student,ID\né,1".encode("cp1252"), [], "not UTF-8", 2),
        ("Student,ID,PCA (7)\nZulu,1,\n", [], "No row of the sheet matches", 1),
        # Team A's number is this participant's, and nothing says who is in the team.
        (WORKSHEET + "Participant 11,Zulu,,,10,Yes,\n", [], "No row of the sheet matches", 1),
    ],
    ids=range(12),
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
        (" - 2 days late", "", True),
        (" - 3 days 1 hour late", "0", False),
        (" - Extension granted until: Monday, 5 October 2026", "10", False),
    ],
)
def test_moodle_lateness_comes_from_the_worksheet_and_is_kept(moodle, late, grade, attention):
    fill(f'{WORKSHEET}Participant 101,Alpha One,"Submitted for grading{late}",,10,Yes,')
    gradebook("out")
    row = rows()[0]
    assert (filled("Grade"), row["total"], bool(row["attention"])) == ([grade], grade, attention)


@pytest.mark.parametrize(
    ("status", "grade"),
    [
        ("Zur Bewertung abgegeben", "10"),
        ("Zur Bewertung abgegeben - 5 Tage 2 Stunden zu spät", ""),
        ("Abgegeben - Verlängerung bis 5. Oktober 2026", "10"),
    ],
)
def test_lateness_in_another_language_is_not_guessed(moodle, status, grade):
    sheet = f"ID,Name,Status,Bewertung,Bestwertung\nTeilnehmer/in101,Alpha One,{status},,10"
    said = fill(sheet, "--column", "Bewertung")
    assert (filled("Bewertung"), "may mean late" in said) == ([grade], not grade)


@pytest.mark.parametrize("lms", ["canvas", "moodle"])
def test_hand_edited_sheet_is_filled_as_meant_or_refused(batches, lms):
    """Rows and columns are moved, dropped and repeated, and commas are added and lost."""
    if lms == "canvas":
        title, right = "PCA kata (8)", {"One, Alpha": "20", "Two, Bravo": "18", "Echo7": "3"}
        table = [
            ["Student", "ID", "Section", "Essay (7)", title, "Final Score"],
            ["    Points Possible", "", "", "5", "20", "(read only)"],
            ["One, Alpha", "12", "A", "4", "", "80"],
            ["Two, Bravo", "13", "A", "2", "", "60"],
            ["Echo7", "106", "B", "1", "3", "50"],
        ]
    else:
        title, right = "Grade", {"Alpha One": "18", "Bravo Two": "3"}
        table = [
            ["Identifier", "Full name", "Status", title, "Maximum Grade", "Feedback comments"],
            ["Participant 101", "Alpha One", "Submitted - 2 mins 1 sec late", "", "20", "a, b"],
            ["Participant 102", "Bravo Two", "Submitted", "3", "20", ""],
        ]
    shutil.copytree(batches / lms, "out")
    refused = 0
    for seed in range(40):
        rng, edited = random.Random(seed), [row[:] for row in table]
        edits = rng.sample(["sort", "shuffle", "columns", "drop", "repeat", "add", "lose"], 2)
        if "columns" in edits:
            order = rng.sample(range(6), 6)
            edited = [[row[i] for i in order] for row in edited]
        if "drop" in edits:
            edited.pop(rng.randrange(1, len(edited)))
        if "repeat" in edits:
            edited.append(rng.choice(edited[1:])[:])
        if "add" in edits:
            rng.choice(edited).insert(rng.randrange(6), "")
        elif "lose" in edits:
            row, at = rng.choice(edited), rng.randrange(5)
            row[at : at + 2] = [row[at] + row[at + 1]]
        if "sort" in edits:
            edited.sort()
        if "shuffle" in edits:
            rng.shuffle(edited)
        csv.writer(text := io.StringIO(), delimiter=rng.choice(",;")).writerows(edited)
        Path("out/sheet-filled.csv").unlink(missing_ok=True)
        write(Path(), {"sheet.csv": text.getvalue()})
        gradebook("out", "--fill", "sheet.csv", "--column", title, status=None)
        if not Path("out/sheet-filled.csv").exists():
            assert {"drop", "repeat", "add", "lose"} & set(edits), seed
            refused += 1
            continue
        lines = Path("out/sheet-filled.csv").read_text("utf-8-sig").splitlines()
        for row in csv.DictReader(lines, delimiter=";" if ";" in lines[0] else ","):
            if (name := row.get("Student") or row["Full name"]) in right:
                assert row[title] in (right[name], "" if "repeat" in edits else None), seed
    assert 0 < refused < 35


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
    assert [rows()[1][title] for title in ("center", "raw", "days_late", "total")] == [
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
    fill("Student,ID\nThree,15\n")
    assert filled("PCA kata") == ["6"]
    attention = column("attention")
    assert (attention["threecharlie"], "90 of 10" in attention["twobravo"]) == ("", True)
    assert "adjustments.csv' would not be applied" in gradebook("out", out="elsewhere", status=2)


def test_excused_is_ex_in_canvas_and_can_be_taken_back(canvas):
    sheet = "Student,ID,PCA kata (8)\nPoints Possible,,20\nOne,12,{}\nThree,15,{}"
    write(Path("out"), {"adjustments.csv": "student,score\n12,ex\nthreecharlie,EX"})
    assert "Needs attention" not in fill(sheet.format("", ""))
    assert (filled("PCA kata (8)"), column("total")["onealpha"]) == (["20", "EX", "EX"], "EX")
    assert "You are excused" in Path("out/feedback/onealpha.html").read_text("utf-8")
    write(Path("out"), {"adjustments.csv": "student,score\nthreecharlie,EX"})
    assert "Marks that moved:\n  onealpha: from EX to 10" in fill(sheet.format("EX", "EX"))
    assert filled("PCA kata (8)") == ["20", "20", "EX"]


def test_excused_is_left_to_the_instructor_in_moodle(moodle):
    write(Path("out"), {"adjustments.csv": "student,score\n101,EX"})
    said = fill(f"{WORKSHEET}Participant 101,Alpha One,,,10,Yes,")
    assert (filled("Grade"), "Tick Excluded" in said) == ([""], True)


@pytest.mark.parametrize("who", ["77", "Golf Seven", "golf@example.edu"])
def test_mark_without_a_submission_is_filled_and_a_dropped_student_is_listed(canvas, who):
    write(Path("out"), {"adjustments.csv": f"student,score\n{who},7\n88,5"})
    assert "88: Nobody in the download" in gradebook("out")
    sheet = "Student,ID,SIS Login ID,PCA kata (8)\nPoints Possible,,,20\nOne,12,,\n"
    for said in fill(sheet + '"Seven, Golf",77,golf@example.edu,'), gradebook("out"):
        assert "'88' has no submission and may have dropped the course" in said
        assert filled("PCA kata (8)") == ["20", "20", "14"]
    assert (column("total")["Seven, Golf"], "88" in column("total")) == ("7", False)


def test_mark_without_a_submission_skips_the_same_number_in_another_lms(on_time):
    write(Path("out"), {"adjustments.csv": "student,score\nGolf Seven,7"})
    fill("Student,ID\nAlpha One,12\nGolf Seven,77\n")
    said = fill(f"{WORKSHEET}Participant 101,Alpha One,,,10,Yes,\r\nParticipant 77,Hotel,,,10,Yes,")
    assert filled("Grade") == ["10", ""]
    assert "not in the sheet:\n  Golf Seven" in said


def test_one_line_adjusts_everyone_and_settles_no_unreadable_work(canvas):
    write(Path("out"), {"adjustments.csv": "student,exercise,score\n*,center,10"})
    said = fill("Student,ID\nTwo,13\nThree,15\n")
    assert set(column("total").values()) == {"10"}
    assert (filled("PCA kata"), "Unreadable submission:\n  threecharlie" in said) == (["10"], True)
    assert "twobravo: from 9 to 10 (center from 9 to 10)" in said


def test_sheet_in_another_folder_is_listed_once_its_marks_change(canvas):
    write(Path(), {"sheet.csv": "Student,ID\nTwo,13\n"})
    gradebook("out", "--fill", "sheet.csv", out="other")
    assert "sheet-filled.csv" not in gradebook("out")
    for folder, score in [("out", 4), ("other", 5)]:
        write(Path(folder), {"adjustments.csv": f"student,score\n13,{score}"})
    assert "sheet-filled.csv' was made from them" in gradebook("out")
    assert "is not applied, and differs" in gradebook("out", "--fill", "sheet.csv", out="other")
    assert "sheet-filled.csv" not in gradebook("out")


def contents(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def test_edit_to_any_file_of_ours_is_set_aside(canvas):
    sheet = "Student,ID\nOne,12"
    assert "edited" not in fill(sheet)
    names = ["grades.csv", "similar.csv", "index.html", "sheet-filled.csv", "feedback-canvas.zip"]
    for attempt in "12":
        edits = {name: f"{attempt} of {name}" for name in [*names, "feedback/onealpha.html"]}
        write(Path("out"), edits)
        said = fill(sheet)
        for name, text in edits.items():
            assert f"{name} was edited" in said
            assert Path("out", name).read_bytes() != text.encode()
    kept = contents("out").values()
    assert all(f"{attempt} of {name}".encode() in kept for name in edits for attempt in "12")
    write(Path("out"), {"feedback-moodle.zip": "mine", "feedback/notes.html": "mine"})
    assert "edited" not in fill(sheet)
    assert contents("out")[Path("out/feedback-moodle.zip")] == b"mine"
    assert contents("out")[Path("out/feedback/notes.html")] == b"mine"


@pytest.mark.parametrize(
    "name",
    ["grades.csv", "index.html", "similar.csv", "feedback/a.html", "feedback-moodle.zip",
     "reports/a.json", "work/a.json", "batch.json", "sheets.json", "written.json",
     "sheet-filled.csv", ".lock"],
)  # fmt: skip
def test_folder_of_the_users_is_refused_untouched(batches, name):
    write(Path(), {f"out/{name}": "mine", "sheet.csv": "Student,ID\nOne,12"})
    assert "--out" in gradebook(batches / "canvas", "--fill", "sheet.csv", status=2)
    assert contents("out") == {Path("out", name): b"mine"}


def test_input_is_never_overwritten(canvas, batches):
    write(Path("out"), {"feedback/onealpha.html": "Student,ID\nOne,12"})
    before = contents("out")
    said = gradebook("out", "--fill", "out/feedback/onealpha.html", status=2)
    assert "would be overwritten" in said
    assert "would be overwritten" in batch("out/feedback-canvas.zip", status=2)
    assert "holds the results of 'Week 3'" in gradebook("out", out=batches / "moodle", status=2)
    assert contents("out") == before


@pytest.mark.parametrize("team", ["Team A", "Team Z"])
def test_adjustment_never_reaches_a_team_that_has_the_same_number(moodle, team):
    sheet = (
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
        f"Participant 11,Pat Two,,Team C,,10\nParticipant 101,Alpha One,,,,10\nParticipant 5,Di,,{team},,10"
    )
    write(Path("out"), {"adjustments.csv": "student,score\nPat Two,3"})
    fill(sheet)
    assert (filled("Grade")[0], column("total")["Team A"]) == ("3", "10")
    write(Path("out"), {"adjustments.csv": "student,score\n11,3"})
    assert "could be 'Pat Two (11)' or 'Team A'" in fill(sheet, status=2)


def test_teams_that_differ_only_in_punctuation_get_no_shared_mark(moodle):
    lines = ["Participant 1,Cy,,Team A,,10", "Participant 2,Di,,Team A+,,10"]
    said = fill("\n".join(["Identifier,Full name,Status,Group,Grade,Maximum Grade", *lines]))
    assert filled("Grade") == ["", ""]
    assert "Not matched one to one with a row:\n  Team A" in said
