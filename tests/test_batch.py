"""A class, from an LMS download to a gradebook."""

import csv
import json
import shutil
from pathlib import Path

import jsonschema
import pytest

from tests.audit.classroom import compare
from tests.helpers import (
    CENTER,
    FLAT_MEAN,
    center_with,
    kata,
    needs_linux,
    solution,
    write,
    write_zip,
)
from tests.test_reports import SCHEMA


def batch(source, *words, out="out"):
    done = kata("batch", source, "--out", out, "--exercise", "center", *words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows(file="out/grades.csv"):
    with Path(file).open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))


def totals():
    return {row["student"]: row["total"] for row in rows()}


@needs_linux
@pytest.mark.timeout(600)
def test_class_is_the_same_alone_killed_and_sharded(tmp_path):
    assert list(compare(tmp_path, size=9)) == []


def test_every_kind_of_entry_gets_a_row(tmp_path):
    files = {
        "José 李/hw/center.py": CENTER,
        "=1+1/center.py": "def center(X):\n    raise ValueError('<script>alert(1)</script>')",
        "ann.py": FLAT_MEAN,
        "copier.py": "import ann\ndef center(X):\n    return ann.center(X)",
        "corrupt.zip": "PK",
        "essay.pdf": "%PDF",
        "empty/.keep": "",
        ".DS_Store": "",
    }
    write_zip(write(tmp_path / "class", files) / "ann.zip", {"center.py": CENTER})
    assert "corrupt: 'corrupt.zip' is corrupt" in batch("class")
    assert totals() == {
        "José 李": "10", "'=1+1": "0", "ann.py": "9", "ann.zip": "10",
        "copier": "0", "corrupt": "0", "empty": "0", "essay": "0",
    }  # fmt: skip
    assert [row["student"] for row in rows() if row["problem"]] == ["corrupt", "empty", "essay"]
    reports = [json.loads(file.read_text()) for file in tmp_path.glob("out/reports/*.json")]
    for report in reports:
        jsonschema.validate(report, SCHEMA)
    assert (len(reports), len({report["seed"] for report in reports})) == (8, 1)
    page = (tmp_path / "out/index.html").read_text(encoding="utf-8")
    for words in ["José 李", "&lt;script&gt;", "<code>mean-shape</code>"]:
        assert words in page
    assert "<script" not in page


def test_one_student_with_a_helper_is_one_row(tmp_path):
    write(tmp_path / "class/ann", {"center.py": "from mine import center", "mine.py": CENTER})
    batch("class")
    assert totals() == {"ann": "10"}


def test_canvas_renames_helpers_and_zips_too(tmp_path):
    write(
        tmp_path / "class",
        {
            "ann_1_2_center.py": "from mine import center",
            "ann_1_3_mine-1.py": CENTER,
            "cy_3_9_plot.py": "",
        },
    )
    for name, code in [("bo_2_4_hw", FLAT_MEAN), ("bo_2_5_hw-1", CENTER), ("cy_3_6_hw", CENTER)]:
        write_zip(tmp_path / f"class/{name}.zip", {"center.py": code})
    batch("class")
    assert totals() == {"ann": "10", "bo": "10", "cy": "10"}


def test_whole_class_is_not_graded_as_one_student(tmp_path):
    done = kata("grade", write_zip(tmp_path / "in.zip", MOODLE))
    assert (done.returncode, "kata batch" in done.stderr) == (2, True)


def test_second_run_keeps_the_seed_and_grades_only_what_changed(tmp_path):
    write(tmp_path / "class", {f"{name}/center.py": FLAT_MEAN for name in "abcd"})
    seed = batch("class").split()[3]
    write(tmp_path, {"class/a/center.py": CENTER, "out/reports/b.json": "{"})
    shutil.rmtree(tmp_path / "class/d")
    assert f"seed {seed} 2 graded, 1 unchanged" in batch("class")
    assert totals() == {"a": "10", "b": "9", "c": "9"}
    assert "3 graded" in batch("class", "--timeout", 9)


@needs_linux
def test_submission_that_kills_its_grader_stops_nobody_else(tmp_path):
    killer = center_with("import os, psutil; psutil.Process(os.getppid()).parent().kill()")
    write(tmp_path / "class", {"a/center.py": killer, "b/center.py": CENTER, "c/center.py": CENTER})
    kata(
        "batch",
        "class",
        "--out",
        "out",
        "--isolation",
        "process",
        "--jobs",
        1,
        "--allow-import",
        "psutil",
    )
    assert totals() == {"a": "", "b": "10", "c": "10"}


CANVAS = {
    "doejane_LATE_12_34_center-2.py": CENTER,
    "doejane_12_35_pca_svd-1.py": solution("pca_svd"),
    "o_neiljosé_13_36_center.py": FLAT_MEAN,
    "doejane_14_37_hw_1_2_final.py": FLAT_MEAN,
    "leeann_15_text.html": "<p>see mail</p>",
}
CANVAS_SHEET = """\
Student,ID,SIS Login ID,Section,Essay (7),PCA kata (8),Final Score
    Points Possible,,,,5.00,20.00,(read only)
"Doe, Jane",12,jd,A,4,,80
"O'Neil, José",13,jo,A,3,EX,60
"Lee, Ann",15,al,A,5,,100
=Absent,99,ab,A,,,
"""
MOODLE = {
    "José 李_101_assignsubmission_file/center.py": CENTER,
    "José 李_101_assignsubmission_onlinetext/onlinetext.html": "hello",
    "Ann Lee_102_assignsubmission_file_/hw/center.py": FLAT_MEAN,
    "Bo Kim_103_assignsubmission_file_center.py": CENTER,
}


@pytest.mark.parametrize("as_zip", [True, False])
def test_canvas_download_to_filled_gradebook(tmp_path, as_zip):
    source = (
        write_zip(tmp_path / "in.zip", CANVAS)
        if as_zip
        else write(tmp_path / "in/unzipped", CANVAS).parent
    )
    batch(source)
    assert [(row["student"], row["id"], row["late"], row["total"]) for row in rows()] == [
        ("doejane (12)", "12", "late", "10"),
        ("doejane (14)", "14", "", "9"),
        ("leeann", "15", "", "0"),
        ("o_neiljosé", "13", "", "9"),
    ]
    write(tmp_path, {"sheet.csv": CANVAS_SHEET})
    said = kata("gradebook", "out", "--out", "out", "--fill", "sheet.csv").stdout
    filled = rows("out/sheet-filled.csv")
    assert [row["PCA kata (8)"] for row in filled] == ["20.00", "20", "EX", "", ""]
    assert [row["Essay (7)"] for row in filled] == ["5.00", "4", "3", "5", ""]
    for words in [
        "not in the sheet:\n  doejane (14)",
        "no submission:\n  =Absent",
        "Unreadable submission:\n  leeann",
    ]:
        assert words in said


@pytest.fixture(scope="module")
def moodle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moodle")
    batch(write_zip(folder / "in.zip", MOODLE), out=folder / "out")
    return folder / "out"


@pytest.mark.parametrize(
    ("sheet", "words", "expected"),
    [
        (
            "\ufeffIdentifier,Full name,Grade,Maximum Grade,Last modified (grade)\r\nParticipant 101,José 李,,100.00,-\r\nParticipant 102,Ann Lee,,100.00,-\r\n",
            [],
            "Ann Lee,90,100.00,-",
        ),
        (
            "Title\n\nIDENTIFIER;Full name; grade ;Maximum grade\nParticipant 102;Ann Lee;;5,00\n;;;\n",
            [],
            "Ann Lee;4,5;5,00",
        ),
        (
            "ID,Name,Bewertung,Bestwertung\nTeilnehmer/in102,Ann Lee,,10\n",
            ["--column", "Bewertung"],
            "Ann Lee,9,10",
        ),
        ('Student,ID,Section\n"Lee, Ann",101,A\n', [], '"Lee, Ann",101,A,9'),
        ("Student,ID,Essay (7)\nAnn Lee,1,4\n", [], "Ann Lee,1,4,9"),
        ("Student,ID,Week 3 (7)\nPuntos posibles,,3.0E+01\nAnn Lee,1,\n", [], "Ann Lee,1,27"),
    ],
    ids=["plain", "resaved", "translated", "by name", "new column", "only column"],
)
def test_moodle_download_to_filled_sheet(moodle, tmp_path, sheet, words, expected):
    write(tmp_path, {"sheet.csv": sheet})
    assert kata("gradebook", moodle, "--out", "out", "--fill", "sheet.csv", *words).returncode == 0
    assert totals() == {"Ann Lee": "9", "Bo Kim": "10", "José 李": "10"}
    assert (
        (tmp_path / "out/sheet-filled.csv")
        .read_text(encoding="utf-8")
        .splitlines()[-1]
        .endswith(expected)
    )


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("Student,ID,PCA 1 (7),PCA 2 (8)\nAnn Lee,1,,\n", "Give --column one of: 'PCA 1 (7)'"),
        ('Student,ID,PCA (7)\nPoints Possible,,"1,000"\nAnn Lee,1,\n', "not a plain number"),
        ("name,points\nAnn,1\n", "neither a Canvas gradebook"),
        ("Student,ID\nJosé,1".encode("cp1252"), "not UTF-8"),
    ],
)
def test_doubtful_sheet_is_refused(moodle, tmp_path, sheet, words):
    write(tmp_path, {"sheet.csv": sheet})
    done = kata("gradebook", moodle, "--out", "out", "--fill", "sheet.csv")
    assert (done.returncode, words in done.stderr) == (2, True)


def test_grades_never_replace_the_ids(moodle, tmp_path):
    write(tmp_path, {"sheet.csv": CANVAS_SHEET})
    assert (
        kata(
            "gradebook", moodle, "--out", "out", "--fill", "sheet.csv", "--column", "ID"
        ).returncode
        == 2
    )


def test_gradebook_refuses_a_mix_and_tells_of_a_missing_shard(tmp_path):
    write(tmp_path / "class", {"a/center.py": CENTER, "b/center.py": CENTER})
    assert "--shard needs --seed" in kata("batch", "class", "--out", "x", "--shard", "1/2").stderr
    for out, shard, seed in [("one", "1/2", 1), ("two", "2/2", 1), ("other", "2/2", 2)]:
        batch("class", "--shard", shard, "--seed", seed, out=out)
    assert "different seeds" in kata("gradebook", "one", "other", "--out", "out").stderr
    partial = kata("gradebook", "one", "--out", "out")
    assert (partial.returncode, partial.stdout.endswith("unfinished:\n  b\n")) == (1, True)
    report = tmp_path / "two/reports/b.json"
    report.write_text(json.dumps(json.loads(report.read_text()) | {"grader_version": "0.1"}))
    assert "different grader versions" in kata("gradebook", "one", "two", "--out", "out").stderr
