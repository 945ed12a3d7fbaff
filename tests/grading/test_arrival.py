"""How files arrive, and the right result for each."""

import zipfile

import pytest

import graders
from graders.common.errors import KataError
from graders.course.stubs import stub
from tests.classes import batch, grade_here
from tests.helpers import (
    CATALOG,
    CENTER,
    CORE,
    FLAT_MEAN,
    center_with,
    copy_of_checkout,
    kata,
    needs_linux,
    notebook,
    solution,
    write,
    write_zip,
)  # fmt: skip

EVERYTHING = "\n".join(map(solution, CORE))


@pytest.fixture
def grade(tmp_path):
    return lambda files, *names, **job: grade_here(write(tmp_path / "in", files), *names, **job)


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + CENTER.encode(),
        CENTER.replace("\n", "\r\n"),
        CENTER.replace("\n", "\r"),
        "# σ₁ ”\n" + CENTER,
        ("# coding: cp1252\nname = 'é'\n" + CENTER).encode("cp1252"),
        "from __future__ import annotations\n" + CENTER.replace("(X):", "(X: Table):"),
    ],
    ids=range(6),
)
def test_file_as_people_save_it(grade, content):
    assert grade({"center.py": content}).score == 10


@pytest.mark.parametrize(
    ("inside", "score"), [(stub(CATALOG.find("center")), 10), (FLAT_MEAN, 9)], ids=range(2)
)
def test_notebook_beside_the_exercises_counts_if_they_are_untouched(grade, inside, score):
    assert grade({"exercises/center.py": inside, "kata.ipynb": notebook(CENTER)}).score == score


@pytest.mark.parametrize("name", ["homework.py", "center (1).py"])
def test_script_beside_untouched_exercises_counts(grade, name):
    assert grade({"exercises/center.py": stub(CATALOG.find("center")), name: CENTER}).score == 10


@pytest.mark.parametrize(("script", "count"), [(FLAT_MEAN, 1), ("print(1)", 0)], ids=range(2))
def test_script_beside_started_exercises_is_named_if_it_holds_work(grade, script, count):
    report = grade({"exercises/center.py": CENTER, "other.py": script})
    assert report.notes == ["Only 'exercises' is graded, not 'other.py'."] * count


def test_printing_never_raises(tmp_path):
    write(tmp_path, {"李/center.py": "def center(X):\n    raise ValueError('σ₁ 李')"})
    done = kata("grade", "李", env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, "ValueError: " in done.stdout) == (1, True)
    assert kata("lesson", "pca_svd", env={"PYTHONIOENCODING": "ascii"}).returncode == 0


@pytest.mark.parametrize(
    "name",
    [
        "PCA_SVD.py",
        "pca_svd (1).py",
        "pca_svd-2.py",
        "pca-svd.py",
        "pca_svd.PY",
        "pca_svd - Copy.py",
        "pca_svd.py.py",
        "pca_svd.py.txt",
        "alpha_LATE_12_34_pca_svd-2.py",
        "homework.py",
    ],
)
def test_only_plausible_file_is_used_with_a_note(grade, name):
    report = grade({name: solution("pca_svd")}, "pca_svd")
    assert (report.score, report.notes[-1]) == (10, f"Read '{name}' as pca_svd.py.")


@pytest.mark.parametrize(
    ("counts", "others"),
    [
        ("center.py", ["center (1).py", "old/center.py"]),
        ("center (10).py", ["center (9).py", "Center.py"]),
        ("center-0a1b2c3d-1111-2222-3333-444455556666.py", ["center-7.py"]),
    ],
)
def test_exact_name_or_latest_attempt_counts(grade, counts, others):
    report = grade({counts: CENTER} | dict.fromkeys(others, FLAT_MEAN))
    assert report.score == 10
    assert report.notes[-1].startswith(f"Read '{counts}' as center.py, not ")


@pytest.mark.parametrize(
    ("other", "counts", "is_doubtful"),
    [
        ("hw (1).py", "hw (1).py", False),
        ("hw_v2.py", "hw_v2.py", False),
        ("hw_v1.py", "hw_v1.py", True),
        ("hw - Copy.py", "hw - Copy.py", True),
        ("hw-Copy1.py", "hw-Copy1.py", True),
        ("old/hw.py", "hw.py", True),
    ],
)
def test_file_that_may_be_a_backup_needs_attention(tmp_path, other, counts, is_doubtful):
    write(tmp_path, {"in/ann/hw.py": FLAT_MEAN, f"in/ann/{other}": FLAT_MEAN.replace("X", "Y")})
    write(tmp_path, {"in/bob/hw.py": CENTER, "hw.toml": "[exercises]\ncenter = 10"})
    said = batch("in", "--assignment", "hw.toml")
    assert (f"Read '{counts}' as center.py" in said) == is_doubtful


def test_ambiguous_files_are_listed_even_when_skipping(grade):
    report = grade({"a.py": CENTER, "b.py": FLAT_MEAN}, skip_unstarted=True)
    assert report.exit_status == 1
    assert "'a.py', 'b.py'" in report.exercises[0].message


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        (["shift = 0", "X = np.eye(3)\nXc, mean = center(X)"], "passed"),
        ([solution("pca_svd"), "shift = 0"], "passed"),
        (["shift = 1"], "missing"),
        (["shift = 0", "from mine import *"], "missing"),
    ],
    ids=["demo", "other exercise", "other value", "unknown names"],
)
def test_two_files_are_one_attempt_if_all_that_is_needed_is_the_same(grade, cells, status):
    code = center_with("X = X + shift")
    report = grade({"hw.ipynb": notebook(code, *cells), "pca.py": code + "shift = 0"})
    assert report.exercises[0].status == status


@pytest.mark.parametrize("name", ["Ann_PCA_SVD.ipynb", "pca_svd.ipynb", "hw3-pca-svd.py"])
def test_file_that_is_named_for_the_topic_may_hold_part_of_a_track(grade, name):
    done = ["center", "pca_svd", "inverse_transform"]
    code = "\n".join(map(solution, done))
    assert grade({name: notebook(code) if name.endswith("nb") else code}, *done).score == 30


def test_helper_in_another_exercise_is_no_attempt(grade):
    assert grade({"pca_svd.py": CENTER + solution("pca_svd")}).exercises[0].status == "missing"


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("place", ["", "hw/", "hw/exercises/", "hw (1) [a]+/é 李/Exercises/"])
def test_found_below_the_root_among_clutter(tmp_path, as_zip, place):
    files = {
        f"{place}center.py": CENTER,
        f"__MACOSX/{place}._center.py": b"\0\5",
        f"{place}.ipynb_checkpoints/center.py": FLAT_MEAN,
        ".DS_Store": b"\0",
        "env/pyvenv.cfg": "",
        "env/center.py": FLAT_MEAN,
        "conda/conda-meta/history": "",
        "conda/lib/center.py": FLAT_MEAN,
    }
    path = write_zip(tmp_path / "[a].ZIP", files) if as_zip else write(tmp_path / "[a]", files)
    [result] = grade_here(path).exercises
    assert (result.score, result.file) == (10, f"{place}center.py")


def test_zip_made_on_windows_inside_a_folder(tmp_path):
    write_zip(tmp_path / "in/hw.zip", {"hw\\exercises\\center.py": CENTER})
    assert grade_here(tmp_path / "in").score == 10


def test_zip_of_data_is_no_rival_to_the_zip_of_code(tmp_path):
    write_zip(tmp_path / "in/data.zip", {"iris.csv": "1,2"})
    write_zip(tmp_path / "in/hw.zip", {"center.py": CENTER})
    assert grade_here(tmp_path / "in").score == 10


def test_only_exercises_counts_in_a_whole_repository(tmp_path):
    trap = "raise SystemExit(0)"
    names = ["conftest.py", "pytest.py", "numpy.py", "exercises/numpy.py", "exercises/conftest.py"]
    files = dict.fromkeys(names, trap) | {
        "tox.ini": "[pytest]\naddopts = --co",
        "exercises/center.py": FLAT_MEAN,
    }
    repository = write(copy_of_checkout(tmp_path / "repository"), files)
    done = kata(
        "grade", ".", cwd=repository, env={"PYTEST_ADDOPTS": "--co", "PYTEST_PLUGINS": "nothing"}
    )
    assert (done.returncode, " 9/60" in done.stdout) == (1, True)


def test_our_solutions_are_never_graded_in_place_of_exercises(tmp_path):
    done = kata("grade", copy_of_checkout(tmp_path / "repository"))
    assert (done.returncode, "no .py file" in done.stderr) == (2, True)


def test_one_file_with_every_function(tmp_path):
    assert grade_here(write(tmp_path, {"pca.py": EVERYTHING}) / "pca.py", *CORE).score == 60


def test_single_file_is_graded_as_its_exercise_with_what_it_imports(tmp_path):
    write(tmp_path, {"center.py": "from mine import center", "mine.py": CENTER})
    report = graders.grade(tmp_path / "center.py")
    assert (report.score, report.max_score) == (10, 10)
    assert graders.grade(tmp_path / "center.py", track="core").max_score == 60


def test_work_beside_an_untouched_stub_is_no_silent_zero(grade):
    report = grade({"center.py": stub(CATALOG.find("center")), "hw.ipynb": notebook(CENTER)})
    assert (report.score, report.notes[-1]) == (
        10,
        "Read 'hw.ipynb' as center.py, not 'center.py'.",
    )


def test_damaged_scratch_notebook_spoils_nothing(grade):
    report = grade({"center.py": CENTER, "scratch.ipynb": "{"})
    assert (report.score, "'scratch.ipynb' is damaged" in report.notes[-1]) == (10, True)


def test_zipped_work_beside_an_untouched_stub_counts(tmp_path):
    write(tmp_path / "in", {"center.py": stub(CATALOG.find("center"))})
    assert grade_here(write_zip(tmp_path / "in/hw.zip", {"center.py": CENTER}).parent).score == 10


@pytest.mark.parametrize("as_zip", [False, True])
def test_limits_count_only_what_is_read(tmp_path, as_zip):
    files = {"center.py": CENTER, "data.py": "#" * 1_100_000, "old.ipynb": " " * 21_000_000}
    files["pca_svd.py"] = files["data.py"]
    if as_zip:
        files |= {f".venv/lib/{number}.py": "" for number in range(20_001)}
    path = write_zip(tmp_path / "in.zip", files) if as_zip else write(tmp_path / "in", files)
    center, pca_svd = grade_here(path, "center", "pca_svd").exercises
    assert center.score == 10
    assert "'pca_svd.py' is too large" in pca_svd.message


def test_helper_that_is_too_large_is_no_forbidden_import(grade):
    report = grade({"center.py": "from mine import center", "mine.py": CENTER + "#" * 1_100_000})
    assert report.exercises[0].mistake != "forbidden-import"
    assert "'mine.py' is too large" in str(report.exercises[0])


@pytest.mark.parametrize("given", ["", "exercises"])
@pytest.mark.parametrize("helper", ["mine", "lib.mine"])
def test_helper_outside_exercises_is_run_and_named(tmp_path, given, helper):
    file = helper.replace(".", "/") + ".py"
    files = {"exercises/center.py": f"from {helper} import center", file: CENTER, "numpy.py": "?"}
    report = grade_here(write(tmp_path / "in", files) / given)
    assert (report.score, file in report.notes[0]) == (10, True)


def test_solutions_beside_exercises_are_no_helpers(grade):
    files = {"exercises/center.py": "from solutions.mine import center"}
    assert grade(files | {"solutions/mine.py": CENTER}).score == 0


def deep_folder(folder):
    return write(folder / "in", {"a/" * 60 + "center.py": CENTER})


def link_in_zip(folder):
    link = zipfile.ZipInfo("center.py")
    link.external_attr = 0o120777 << 16
    return write_zip(folder / "hw.zip", {link: "../other/center.py"})


def link_in_folder(folder):
    write(folder, {"other/center.py": CENTER, "hw/notes.txt": ""})
    (folder / "hw/center.py").symlink_to(folder / "other/center.py")
    return folder / "hw"


def one_file(name, content):
    return lambda folder: write(folder, {name: content}) / name


def one_zip(files):
    return lambda folder: write_zip(folder / "a.zip", files())


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (one_file("hw.zip", b"PK\3\4 cut"), "'hw.zip' is corrupt"),
        (one_file("hw.pdf", b"%PDF-1.7"), "only 'hw.pdf'"),
        (one_file("hw.ipynb", "[]"), "not a Jupyter notebook"),
        (one_file("center.py", "#" * 1_100_000), "limit for a .py file is 1 MB"),
        (one_file("hw.ipynb", " " * 21_000_000), "limit for a .ipynb file is 20 MB"),
        (lambda folder: folder, "is empty"),
        (lambda folder: folder / "nowhere", "no file or folder"),
        (one_zip(lambda: {"/center.py": CENTER}), "leads out of it"),
        (one_zip(lambda: {"../center.py": CENTER}), "leads out of it"),
        (one_zip(lambda: {f"{n}.zip": bytes(101_000_000) for n in range(2)}), "limit of 200 MB"),
        (one_zip(lambda: {str(n): "" for n in range(20_001)}), "20,000 files"),
        (one_zip(lambda: {"a/" * 30_000 + "center.py": CENTER}), "deeper than the limit of 50"),
        (deep_folder, "deeper than the limit of 50"),
        (one_zip(lambda: {f"center-{'1' * 5000}.py": CENTER}), "limit of 255 characters"),
        (link_in_zip, "is a link"),
        pytest.param(link_in_folder, "is a link", marks=needs_linux),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_unreadable_submission_is_refused_with_the_cause(tmp_path, make, words):
    with pytest.raises(KataError, match=words) as refusal:
        graders.grade(make(tmp_path))
    assert refusal.value.exit_status == 2


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"alpha.py": CENTER, "bravo.py": CENTER},
        {"week/alpha/center.py": CENTER, "week/bravo/center.py": FLAT_MEAN},
        {"alpha/exercises/center.py": CENTER, "bravo/hw.ipynb": notebook(CENTER)},
        {"alpha_101_9_center.py": CENTER, "bravo_LATE_102_10_pca_svd.py": solution("pca_svd")},
        {"al_1_assignsubmission_file_center.py": CENTER, "bo_2_assignsubmission_file_a.py": ""},
        {"alpha101_question_7_9_center.py": CENTER, "bravo102_question_7_10_a.py": ""},
    ],
    ids=range(6),
)
def test_class_is_not_graded_as_one_student(tmp_path, files, as_zip):
    path = write_zip(tmp_path / "in.zip", files) if as_zip else write(tmp_path / "in", files)
    with pytest.raises(KataError, match=r"several students.*kata batch"):
        graders.grade(path)


@pytest.mark.parametrize(
    "files",
    [
        {"part1.py": CENTER, "part2.py": solution("pca_svd")},
        {"hw.ipynb": notebook(CENTER), "export.py": CENTER, "hw (1).ipynb": notebook(CENTER)},
        {"center.py": CENTER, "old/center.py": FLAT_MEAN, "draft.py": FLAT_MEAN},
    ],
    ids=range(3),
)
def test_parts_exports_and_drafts_are_one_student(tmp_path, files):
    assert graders.grade(write(tmp_path / "in", files), exercises="center").score == 10


def test_work_outside_the_default_track_is_named(tmp_path):
    write(tmp_path / "in", {"center.py": CENTER, "whiten.py": solution("whiten")})
    note = "There is also work on whiten. To grade it, give --track variations."
    assert graders.grade("in").notes == [note]


def test_coding_line_holds_after_a_magic_is_taken_out(grade):
    code = "# coding: latin-1\n%matplotlib inline\n" + CENTER.replace(
        "    mean =", "    assert ord('é') == 233\n    mean ="
    )
    assert grade({"center.py": code.encode("latin-1")}).exercises[0].status == "passed"
