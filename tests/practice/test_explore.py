"""kata explore, on tables as people really have them."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from graders.cli.explore import explore
from graders.common.errors import KataError
from graders.practice.demos.lab import DATA_FOLDER
from graders.practice.explore import analysis, layout
from graders.practice.explore.choosing import choose
from tests.browser import browser, page  # noqa: F401
from tests.helpers import kata, solution, write

CLEAN = "name,orders,spend\nAnn,2,1234.5\nBo,4,-87.25\nCy,7,2310.75\n"
NUMBERS = [[2, 1234.5], [4, -87.25], [7, 2310.75]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
CUSTOMERS = "name,orders,clicks\na,2,3\nb,4,4\nc,6,8\nd,8,9\n"


def chosen(text, label=None, decimal=None):
    return choose(layout.read_table(write(Path(), {"t.csv": text}) / "t.csv"), label, decimal)


def run(text, *options):
    write(Path(), {"t.csv": text})
    return CliRunner().invoke(explore, ["t.csv", *options], catch_exceptions=False)


def result(text, *options):
    return json.loads(run(text, "--format", "json", *options).stdout)


def with_spend(*cells, delimiter=","):
    rows = zip(["orders", "2", "4", "7"], ["spend", *cells], strict=True)
    return "".join(f'{orders}{delimiter}"{spend}"\n' for orders, spend in rows)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        GERMAN,
        "\ufeffsep=;\r\nKunden, Nord;;\r\n;;\r\n" + GERMAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").replace("1234", "1,234").replace("2310", "2,310"),
        CLEAN.replace(",", " | "),
        f"Customers\nExported,2024-01-05\nRows:,3\n\n{CLEAN}\nTotal,13,3458\nSource: our shop\n",
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("5\n", "5,\n"),
        CLEAN.replace("Bo,", "# the second file\nname,orders,spend\nBo,"),
        CLEAN.replace("Bo", '"Bo, ""the\nboss"""'),
        with_spend("1234,5", "-87,25", "2310,75"),
        with_spend("$1,234.50", "($87.25)", "$2,310.75"),
        with_spend("1.234,50 €", "−87,25 €", "2.310,75 €", delimiter=";"),
        with_spend("1\u202f234,5", "87,25-", "2 310,75", delimiter=";"),
        with_spend("1'234.5", "-8725%", "２３１０．７５"),
        with_spend("+1.2345E3", "-.8725e2", " 2310.75 "),
        "Shop,\n" + with_spend("1234.5", "-87.25", "2310.75") + "Prices are in euros,\n",
    ],
)
def test_every_form_of_a_table_gives_the_clean_numbers(text):
    found = chosen(text)
    assert (found.names, found.X.tolist(), found.rows_left_out) == (
        ["orders", "spend"],
        NUMBERS,
        [],
    )


@pytest.mark.parametrize("gap", ["NA", "", " ", "n/a", "NaN", "null", "#N/A", "?", "-", "."])
def test_row_with_a_missing_value_is_left_out_by_its_line(gap):
    first = f"spend\nDi,{gap},{gap}\nEd,{gap},5"
    for text in (CLEAN.replace("spend", first), GERMAN.replace("spend", first.replace(",", ";"))):
        found = chosen(text)
        assert found.X.tolist() == NUMBERS
        assert found.rows_left_out == [
            "Left out 2 rows with a missing value in 'orders' and 'spend': lines 2 and 3."
        ]


@pytest.mark.parametrize("heading", ["Date", "OrderDate", "DateSent", "SENT_DATE", "datetime"])
@pytest.mark.parametrize("time", ["", ".75"])
def test_a_spreadsheets_numbers_for_dates_are_left_out(heading, time):
    found = chosen(f"a,b,{heading}\n1,2,45296{time}\n3,5,45333\n")
    assert found.columns_left_out == {heading: "dates"}


def test_numbers_that_may_be_dates_under_another_heading_get_a_warning():
    table = "updates,sales to date,joined\n1,2.5,45296\n3,5,45333\n"
    found = result(table, "--standardize")
    assert found["columns"] == ["updates", "sales to date", "joined"]
    [warning] = found["warnings"]
    assert re.search("'joined'.* 45296 is 2024-01-05", warning)


def test_each_column_that_is_left_out_has_its_reason():
    found = chosen(
        ",CustomerID,paid,fixed,when,order date,code,rare,huge,a,a,,stray,note\n"
        "3,901,1,5,2024-01-05,45296,1_1,,1e200,1,2,2,1,x\n"
        "0,417,0,5,2024-02-11,45333,1_2,,2e200,2,1,4,<5,y\n"
        "1,555,1,5,2024-03-20,45371,2_1,7,3e200,4,7,6,3\n"
        "2,556,1,6,2024-03-21,45372,2_2,,4e200,-inf,7,8,3,z\n"
    )
    assert found.names == ["paid", "a", "a (column 11)", "column 12"]
    assert found.columns_left_out == {
        **dict.fromkeys(["column 1", "CustomerID"], "ids, not measurements"),
        "fixed": "the same value in every row that is used",
        **dict.fromkeys(["when", "order date"], "dates"),
        **dict.fromkeys(["code", "note"], "text"),
        "rare": "no number in most rows",
        "huge": "too large or small to square",
        "stray": "line 3 holds '<5', which is not a number",
    }
    assert found.rows_left_out == ["Left out 1 row with an infinite value in 'a': line 5."]


@pytest.mark.parametrize(
    ("text", "decimal", "first"),
    [
        ("a,b\n1.234,1\n2.5,2\n", None, 1.234),
        ("a,b\n1.234,1\n2.345,2\n", None, 1.234),
        ("a;b\n1,234;1\n2,345;2\n", None, 1.234),
        ("a;b\n1.234;1,5\n2.345;2\n", None, 1234),
        ('a,b\n"1,234",1.5\n987,2\n', None, 1234),
        ('a,b\n"1,234",1\n987,2\n', "point", 1234),
        ('a,b\n"1,234",1\n987,2\n', "comma", 1.234),
        ('a,b\n"12,34,567",1\n987,2\n', None, 1234567),
        ("country,2019,2020\nx,5,1\ny,6,3\n", None, 5),
        ("0,1,2\n0,1,2\n4,5,7\n", None, 0),
        (",a,b,c\nx,oops,3,1\ny,2,4,5\nz,3,9,2\n", None, 3),
    ],
)
def test_the_rest_of_the_table_settles_what_a_cell_means(text, decimal, first):
    assert chosen(text, decimal=decimal).X[0, 0] == first


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('a,b\n"1,234",1\n987,2\n', "line 2: '1,234' in the column 'a' could mean 1234 or 1.234"),
        ("a;b\n1.234;1\n987;2\n", "--decimal point or --decimal comma"),
        ("a;b\n1.5;1\n2,5;2\n", "line 3: '2,5' in the column 'a' does not use the same decimal"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "line 2: This row has 4 cells, .* decimal comma"),
        ("a,b,c\n1,2,3\n1,5,2,\n3,4,5\n", "line 3: This row has 4 cells"),
        ("1,2\n3,5\n4,4\n", "no header: line 1 holds numbers"),
        ('a,b\n1,2\n"3,4\n5,6\n', "line 3: A cell opens with a quote"),
        ('"a,b\n1,2\n', "line 1: A cell opens with a quote"),
        ("a,b\n1,2\n", "fewer than two rows"),
        ("a,b\n1,NA\nNA,2\n", "fewer than two complete rows. .* lines 2 and 3"),
        ("a,b\n1,2\n3,2\n", "has only one, 'a'. Left out the column 'b': the same value"),
        ("a,b\n", "no rows with numbers"),
        ("", "no rows with numbers"),
        ("a b\n1 2\n3 5\n", "separated by commas, semicolons or tabs"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.replace("Bo", "Zoë").encode("cp1252"), "not UTF-8"),
    ],
)
def test_table_that_cannot_be_used_is_refused_with_the_cause(text, cause):
    with pytest.raises(KataError, match=cause) as refusal:
        run(text)
    assert refusal.value.exit_status == 2
    assert not Path("t-pca.html").exists()


@pytest.mark.parametrize(
    ("row", "count", "cause"),
    [
        ("1,2\n", 2_000_001, "2,000,001 lines, and the limit is 2,000,000"),
        ("1," * 2000 + "1\n", 3, "2,001 columns, and the limit is 2,000"),
    ],
    ids=["lines", "columns"],
)
def test_table_past_a_limit_is_refused(row, count, cause):
    with pytest.raises(KataError, match=cause):
        chosen(row * count)


def test_too_many_bytes_or_cells_are_refused(monkeypatch):
    with Path("large.csv").open("wb") as file:
        file.truncate(layout.MAX_BYTES + 1)
    with pytest.raises(KataError, match="limit of 300 MB"):
        layout.read_table(Path("large.csv"))
    monkeypatch.setattr(layout, "MAX_CELLS", 8)
    with pytest.raises(KataError, match="9 cells"):
        chosen(CLEAN)


def test_json_holds_the_pca_and_no_page_is_written():
    variances = np.linalg.eigvalsh(np.cov([2, 4, 6, 8], [3, 4, 8, 9]))[::-1]
    found = result(CUSTOMERS + "e,NA,1\n")
    assert found.pop("explained_ratio") == pytest.approx(variances / variances.sum())
    assert np.round(found.pop("components"), 2).tolist() == [[0.66, 0.75], [0.75, -0.66]]
    assert found == {
        "columns": ["orders", "clicks"],
        "rows": 4,
        "rows_left_out": 1,
        "columns_left_out": ["name"],
        "code": "reference",
        "warnings": [],
    }
    assert not list(Path().glob("*.html"))


def test_dominant_column_gets_a_warning_until_it_is_standardized():
    penguins = (DATA_FOLDER / "penguins.csv").read_text()
    [warning] = result(penguins)["warnings"]
    assert "'body_mass_g' holds over 99.9%" in warning
    scaled = result(penguins, "--standardize")
    assert (scaled["warnings"], round(scaled["explained_ratio"][0], 3)) == ([], 0.688)


def test_numeric_label_is_left_out_only_when_it_is_named():
    table = "a,b,Class\n1,2,0\n2,1,1\n3,3,0\n4,5,2\n"
    assert "'Class' is used as a measurement" in result(table)["warnings"][0]
    assert result(table, "--label", "class")["columns_left_out"] == ["Class"]
    with pytest.raises(KataError, match="No column is called 'clas'"):
        run(table, "--label", "clas")


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("pass", "Using your pca_svd."),
        ("np.ones((60_000, 60_000))", "memory"),
        ("while True: pass", "ran out of time"),
        ("X = X[::2]", "its components or their variances are wrong"),
        ("k = 1", "the wrong shapes"),
    ],
)
def test_own_code_is_used_unless_it_fails_on_this_table(monkeypatch, statement, said):
    monkeypatch.setattr(analysis, "SECONDS", 1)
    only_here = f"    if np.shape(X) == (4, 2) and X[3, 1] == 9.125:\n        {statement}\n"
    code = re.sub(r"(?m)^(?=    mean = )", only_here, solution("pca_svd"))
    write(Path(), {"exercises/pca_svd.py": code})
    done = run(CUSTOMERS.replace("9", "9.125"), "--format", "json")
    found = json.loads(done.stdout)
    assert said.lower() in done.stderr.lower()
    assert found["code"] == ("yours" if statement == "pass" else "reference")
    variances = np.linalg.eigvalsh(np.cov([2, 4, 6, 8], [3, 4, 8, 9.125]))[::-1]
    assert found["explained_ratio"] == pytest.approx(variances / variances.sum())


def test_code_that_has_not_passed_is_not_used():
    write(Path(), {"exercises/pca_svd.py": solution("pca_svd").replace("X - mean", "X")})
    assert run(CUSTOMERS).stdout.startswith("Using the reference pca_svd, until yours passes.")


def test_command_prints_json_or_exits_with_2():
    write(Path(), {"good.csv": GERMAN, "bad.csv": "a;b\n1.234;1\n987;2\n"})
    assert json.loads(kata("explore", "good.csv", "--format", "json").stdout)["rows"] == 3
    for file, cause in [("bad.csv", "could mean"), ("none.csv", "No such file"), (".", "'.'")]:
        done = kata("explore", file)
        assert (done.returncode, done.stdout, cause in done.stderr) == (2, "", True)


def test_page_replaces_only_its_own():
    for _ in range(2):
        assert run(CUSTOMERS).stdout.endswith("Saved t-pca.html.\n")
    with pytest.raises(KataError, match="pca-kata did not write it"):
        run(CUSTOMERS, "--out", "t.csv")
    assert Path("t.csv").read_text() == CUSTOMERS


def test_page_of_a_long_table_is_small_and_finds_the_odd_row(page):  # noqa: F811
    markup = "<img src=x onerror=alert(1)>"
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30_000, 2)) @ rng.normal(size=(2, 5)) + rng.normal(0, 0.01, (30_000, 5))
    X[1234, 2] += 3
    rows = [f"r{at},g{at % 3}," + ",".join(map(str, row)) for at, row in enumerate(X)]
    rows[1234] = rows[1234].replace("r1234,g1", f"{markup},</svg>{markup}")
    done = run("\n".join([f"name,kind,a,b,c{markup}\x1b[2J,d,e", *rows]), "--out", "p.html")
    assert "\x1b" not in done.stdout + Path("p.html").read_text(encoding="utf-8")
    assert Path("p.html").stat().st_size < 150_000
    requests = []
    page.on("request", requests.append)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(Path("p.html").resolve().as_uri())
    assert page.locator(".rows td").all_inner_texts()[:2] == ["1236", markup]
    assert f"</svg>{markup}" in page.locator("svg text").all_text_contents()
    assert (page.locator("img").count(), page.locator("svg").count(), len(requests)) == (0, 2, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_label_with_many_values_is_grouped():
    rows = "".join(f"{at % 7},{at % 5},{at},town {min(at, 14)}\n" for at in range(20))
    for label, keys in [("age", ["0 to 3", "16 to 19"]), ("town", ["town 14", "(all others)"])]:
        run(f"a,b,age,town\n{rows}", "--label", label)
        assert all(f">{key}</text>" in Path("t-pca.html").read_text("utf-8") for key in keys)


def test_huge_mean_does_not_disturb_standardizing():
    near_zero, huge = (f"a,b\n{base},2\n{base + 1},4\n{base},5\n" for base in (0, 10**15))
    shares = [result(table, "--standardize")["explained_ratio"] for table in (near_zero, huge)]
    assert shares[1] == pytest.approx(shares[0])
