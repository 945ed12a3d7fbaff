"""The HTML that the notebook and the site share. It builds on the templates of the reports."""

from pathlib import Path
from typing import Any

import jinja2

from graders.reports import html

FOLDER = Path(__file__).with_name("templates")


def templates(folder: Path = FOLDER) -> jinja2.Environment:
    """Return the templates in the folder, together with those of the reports."""
    return html.templates(folder)


def render(template: str, **values: Any) -> str:
    return templates().get_template(template).render(values)
