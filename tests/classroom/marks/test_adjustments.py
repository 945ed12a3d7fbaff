"""Every row and cell of adjustments.csv is applied as it was meant, or refused with its line."""

import csv
import io
import random
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from graders.classroom.marks import adjustments
from graders.classroom.results.stored import Member, SheetHistory
from graders.common.errors import KataError

HEADER = "student,exercise,score,days_late,comment"
NAMES = {"102": "ann", "104": "bob", "106": "Two, Bravo", "108": "dee"}
CLASS = SimpleNamespace(
    members={id: Member(name, id) for id, name in NAMES.items()}, exercises=["center", "pca_svd"]
)
COMMENTS = ["", "", "Right idea", "Good, but slow", 'Say "why"', "First line\nThanks, and see me"]


def read_all(text):
    Path("adjustments.csv").write_text(text, encoding="utf-8", newline="")
    return adjustments.read(Path(), CLASS, SheetHistory())


def read(text):
    found = read_all(text)
    return {
        student: (each.scores, each.days_late, each.comments, *["EX"] * each.is_excused)
        for student, each in (found.own | found.non_submitters).items()
    }


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ('102,pca_svd,29,,"Right idea\n104,,,2,Medical note refused', "line 2: A cell opens"),
        ('102,pca_svd,29,,"Right idea\n104,,,2,"Medical note"', "line 2: A cell opens"),
        ('102,pca_svd,29,,"Right idea\n104,,,2,Medical note"', "line 2: A quote opens here"),
        ('102,pca_svd,29,,"Right idea\nbobb,,,2,Medical note"', "line 2: A quote opens here"),
        ("102,pca_svd,28,5,,", "line 2: A cell has no column"),
        ("102,pca_svd,28,5", "line 2: The line has 4 cells"),
        ("104,,,2,\n102,,2,", "line 3: The line has 4 cells"),
        ("ann,,+2,,bonus", "line 2: score must be the new value"),
        ("ann,center,EX,,", "line 2: EX excuses the whole homework"),
        ("ann,,ex,,\n102,,5,,", "line 3: '102' is both excused and given a total"),
        ("ann,,,+1,", "line 2: days_late must be the new value"),
        ("ann,,1,,\nstudent,score,exercise", "line 3: The columns are named a second time"),
    ],
)
def test_row_with_two_readings_is_refused(rows, words):
    with pytest.raises(KataError, match=re.escape(words)):
        read(f"{HEADER}\n{rows}\n")


def test_rows_above_the_header_are_applied_and_a_title_is_not():
    found = read(f"Homework 3,Autumn,,,\n102,center,7,,\n{HEADER}\nbob,center,8")
    assert found == {"102": ({"center": 7}, None, {}), "104": ({"center": 8}, None, {})}
    with pytest.raises(KataError, match="line 1: No student is called 'anne'"):
        read(f"anne,,,,Well done\n{HEADER}\n")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("anne", "ann"), ("bbo", "bob"), ("Bravo", "Two, Bravo"), ("Bravo Too", "Two, Bravo")],
)
def test_likely_misspelling_is_refused(typed, meant):
    with pytest.raises(KataError, match=f"line 2: .* Did you mean '{meant}'"):
        read(f"{HEADER}\n{typed},,5,,\n")


@pytest.mark.parametrize("typed", ["103", "foxtrot", "Three Charlie"])
def test_someone_else_is_no_misspelling(typed):
    [student] = read(f"{HEADER}\n{typed},,5,,\n")
    assert student.name == typed.lower()


def test_own_line_wins_over_the_line_for_everyone():
    found = read_all(f"{HEADER}\nann,center,3,,Mine\n*,center,10,1,Ours\nEveryone,pca_svd,9,,")
    ann = found.with_those_of_everyone(found.own["102"])
    assert (ann.scores, ann.days_late) == ({"center": 3, "pca_svd": 9}, 1)
    assert ann.comments == {"center": "Ours\nMine"}


def valid_lines(rng):
    rows = [HEADER.split(",")]
    for id in rng.sample(sorted(NAMES), 3):
        numbers = [rng.choice(["", "7", "28.5", "EX"]), rng.choice(["", "0", "2"])]
        exercise = "" if "EX" in numbers else rng.choice(["", "center", "pca_svd"])
        rows.append([rng.choice([id, NAMES[id]]), exercise, *numbers, rng.choice(COMMENTS)])
    lines = []
    for row in rows:
        csv.writer(line := io.StringIO(), lineterminator="\n").writerow(row)
        lines.append(line.getvalue())
    return lines


def with_one_slip(lines, rng):
    """Sort the sheet, write a decimal comma, or add or drop a comma or quote at a cell's edge."""
    text = "".join(lines)
    unquoted = re.sub(r'"[^"]*"', lambda cell: f'"{"x" * (len(cell[0]) - 2)}"', text)
    body = range(len(lines[0]), len(text))
    commas = [place for place in body if unquoted[place] == ","]
    kind = rng.choice(["sort", "decimal", "add comma", "drop comma", "add quote", "drop quote"])
    if kind == "sort":
        return "".join(rng.sample(lines, len(lines)))
    if kind == "decimal":
        return text.replace("28.5", "28,5", 1)
    if kind.startswith("add"):
        place = rng.choice(commas) + 1
        return text[:place] + ("," if kind == "add comma" else '"') + text[place:]
    quotes = [place for place in body if text[place : place + 2] in ('"\n', '",')]
    place = rng.choice(commas if kind == "drop comma" else quotes or commas)
    return text[:place] + text[place + 1 :]


def test_random_slip_changes_no_mark_and_moves_no_comment():
    rng, refused = random.Random(0), 0
    for _ in range(1500):
        lines = valid_lines(rng)
        meant, edited = read("".join(lines)), with_one_slip(lines, rng)
        try:
            assert read(edited) == meant, edited
        except KataError as error:
            assert re.search(r"line \d+: ", str(error))
            refused += 1
    assert 500 < refused < 1400


def test_two_files_that_differ_in_letter_case_are_refused():
    Path("Adjustments.csv").write_text(f"{HEADER}\nann,,5,,\n")
    if Path("adjustments.csv").exists():
        pytest.skip("this file system ignores case")
    with pytest.raises(KataError, match="There are both"):
        read(f"{HEADER}\nbob,,5,,\n")
