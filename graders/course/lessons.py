"""A lesson as each place shows it. The source is Markdown, with mathematics in LaTeX."""

import base64
import html
import json
import mimetypes
import re
import textwrap
from dataclasses import asdict
from pathlib import Path

from graders.common.paths import PACKAGE
from graders.course import questions
from graders.course.catalog import Catalog, Exercise
from graders.course.questions import Prediction

CODE_OR_MATH = re.compile(
    r"```.*?```|`[^`\n]*`|\$\$(?P<block>.+?)\$\$|\$(?P<inline>[^$\s](?:[^$\n]*[^$\s])?)\$",
    re.DOTALL,
)
PICTURE = re.compile(r"!\[(?P<words>[^\]]*)\]\((?P<file>[\w.-]+)\)")
PREDICTION = re.compile(r"^\[predict: ([\w-]+)\]\n", re.MULTILINE)
OPERATORS = re.compile(r"\\(max|min|arg|det|dim|ker|lim|sup|inf|log|ln|exp)(?![a-z])")
SCRIPTS = {
    "^": str.maketrans("0123456789+-−()nikqT⊤", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿⁱᵏqᵀᵀ"),
    "_": str.maketrans("0123456789+-−aeijkmnrx", "₀₁₂₃₄₅₆₇₈₉₊₋₋ₐₑᵢⱼₖₘₙᵣₓ"),
}
# Greek capitals are upright, dots are no operator, and a minus after a bracket is a sign.
AS_TEX_SETS_IT = {
    r"<mi>(?=&#x003(9[1-9A-F]|A\d);)": '<mi mathvariant="normal">',
    r"<mo>(&#x02026;)</mo>": r"<mi>\1</mi>",
    r"(?<=&#x00028;</mo>)<mo>(?=&#x02212;)": '<mo form="prefix">',
}
SHOW_THE_ANSWER = "<details><summary>Show the answer</summary>"
# A browser would break the line between them.
MATH_AND_PUNCTUATION = re.compile(r'\(?<span class="math inline">.*?</span>[^\s<]*')


def is_the_cheatsheet(name: object, catalog: Catalog) -> bool:
    """Say whether a name asks for the summary. A pack's exercise of that name comes first."""
    names = [exercise.name for exercise in catalog.exercises]
    return isinstance(name, str) and name.lower() == "cheatsheet" and name not in names


def cheatsheet() -> str:
    return (PACKAGE / "katas/cheatsheet.md").read_text(encoding="utf-8")


def _source(exercise: Exercise) -> str:
    """Return the lesson, and after it the list of inputs and rules that the stub points to."""
    contract = exercise.track.contract
    return f"{exercise.lesson}\n## Inputs and rules\n\n{contract}" if contract else exercise.lesson


def pictures(exercise: Exercise) -> list[Path]:
    files = (exercise.folder / found["file"] for found in PICTURE.finditer(exercise.lesson))
    return [file for file in files if file.is_file() and _media_type(file).startswith("image/")]


def _media_type(file: Path) -> str:
    return str(mimetypes.guess_type(file)[0])


def _parts(exercise: Exercise, lesson: str) -> list[str | Prediction]:
    """Cut the lesson at each line that names one of the exercise's predictions."""
    known = {prediction.name: prediction for prediction in questions.predictions_of(exercise)}
    pieces = PREDICTION.split(lesson) if known else [lesson]
    return [known[piece] if number % 2 else piece for number, piece in enumerate(pieces)]


def answer_to(prediction: Prediction) -> str:
    """Give the answer, its reason and the code that shows it, in Markdown."""
    code = f"Run this to see it:\n\n```python\n{prediction.code}\n```\n"
    return f"The answer is {prediction.answer}. {prediction.why}\n\n{code}"


def for_a_terminal(exercise: Exercise) -> str:
    """Give the whole lesson at once, for where nobody can type. The answers are at the end."""
    text, answers = "", list[str]()
    for part in terminal_parts(exercise):
        if isinstance(part, str):
            text += part
        else:
            label = f"**Predict {len(answers) + 1}.**"
            text += f"{_wrapped(f'{label} {part.ask} (The answer is at the end.)')}\n"
            sentence, code = answer_to(part).split("\n", 1)
            answers.append(f"{_wrapped(f'{label} {sentence}')}\n{code}")
    return "\n".join([text, "## Answers\n", *answers]) if answers else text


def _wrapped(paragraph: str) -> str:
    return textwrap.fill(paragraph, 80)


def terminal_parts(exercise: Exercise) -> list[str | Prediction]:
    """Give Markdown with its mathematics in Unicode and pictures in characters, and questions."""

    def drawn(found: re.Match[str]) -> str:
        drawing = (exercise.folder / found["file"]).with_suffix(".txt")
        if not drawing.is_file():
            return f"(A picture: {found['words']})"
        return f"```text\n{drawing.read_text(encoding='utf-8').rstrip()}\n```"

    return _parts(exercise, PICTURE.sub(drawn, with_unicode_math(_source(exercise))))


def with_unicode_math(source: str) -> str:
    def spelt(found: re.Match[str]) -> str:
        if found["block"]:
            return f"    {_in_unicode(found['block'])}"
        return _in_unicode(found["inline"]) if found["inline"] else found[0]

    return CODE_OR_MATH.sub(spelt, source)


def _in_unicode(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    convert = LatexNodes2Text(strict_latex_spaces=True).latex_to_text

    def grouped(part: str) -> str:
        return part if re.fullmatch(r"[^\s+-]+", part.strip()) else f"({part})"

    def script(found: re.Match[str]) -> str:
        text = str(convert(found[2])).replace(" ", "")
        small = text.translate(SCRIPTS[found[1]])
        if not any(character.isascii() for character in small):
            return f"{{}}{small}"  # or it would be read as part of a command's name
        if found[0] == "_c":  # Xc, as the code has it
            return f"{{}}{text}"
        if found[1] == "_" and text.isalpha():
            return rf"{{\_}}{text}"
        return f"{found[1]}({text})"

    latex = re.sub(r"\\operatorname\*?", "", OPERATORS.sub(r"{\1}", latex))
    latex = latex.replace(r"\|", "‖").replace(r"\top", "⊤")
    latex = re.sub(r"([_^])(\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|.)", script, latex)
    latex = re.sub(r"(\\[a-zA-Z]+) ", r"\1{} ", latex)  # or LaTeX would swallow the space
    part = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
    latex = re.sub(
        rf"\\frac{part}{part}", lambda found: f"{grouped(found[1])} / {grouped(found[2])} ", latex
    )
    return " ".join(convert(latex).replace("-", "−").split())


def for_a_notebook(exercise: Exercise) -> str:
    """Give Markdown that holds its own pictures, and hides each answer until it is clicked."""
    return "".join(
        part
        if isinstance(part, str)
        else f"**Predict.** {part.ask}\n\n{SHOW_THE_ANSWER}\n\n{answer_to(part)}\n</details>\n"
        for part in _parts(exercise, _with_pictures(exercise))
    )


def _with_pictures(exercise: Exercise) -> str:
    known = {file.name: file for file in pictures(exercise)}

    def inlined(found: re.Match[str]) -> str:
        if (file := known.get(found["file"])) is None:
            return found["words"]
        data = base64.b64encode(file.read_bytes()).decode()
        return f"![{found['words']}](data:{_media_type(file)};base64,{data})"

    return PICTURE.sub(inlined, _source(exercise))


def as_html(exercise: Exercise) -> str:
    """Give the lesson as HTML. Each prediction carries what the site needs to mark an answer."""

    def asked(prediction: Prediction) -> str:
        question = {
            "key": questions.key_of(exercise, prediction),
            "exercise": exercise.name,
            "asked": asdict(questions.as_asked(prediction)),
        }
        return (
            f'<div class="prediction" data-question="{html.escape(json.dumps(question))}">'
            f"<p><b>Predict.</b> {html.escape(prediction.ask)}</p>"
            f"{SHOW_THE_ANSWER}{html_of(answer_to(prediction))}</details></div>\n"
        )

    parts = _parts(exercise, _with_pictures(exercise))
    return "".join(html_of(part) if isinstance(part, str) else asked(part) for part in parts)


def html_of(source: str) -> str:
    """Render Markdown with its mathematics as MathML, which needs no script. HTML stays text."""
    from latex2mathml.converter import convert
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def mathml(latex: str, options: dict[str, bool]) -> str:
        text = str(convert(latex, display="block" if options["display_mode"] else "inline"))
        for pattern, replacement in AS_TEX_SETS_IT.items():
            text = re.sub(pattern, replacement, text)
        return text

    markdown = MarkdownIt("js-default").use(dollarmath_plugin, renderer=mathml, allow_space=False)
    markdown.validateLink = lambda url: url.startswith(("data:image/", "http", "#"))  # type: ignore[method-assign]
    page = markdown.render(source)
    return MATH_AND_PUNCTUATION.sub(r'<span style="white-space: nowrap">\g<0></span>', page)
