"""From a zip, file or notebook to the files of the editor, by the rules of `kata grade`."""

import base64
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import PurePosixPath

from graders.errors import KataError
from graders.stubs import stub
from graders.submission.finding import Submission, from_entries
from graders.submission.source import Source
from graders.submission.tree import Entry
from graders.web.worker.course import course
from graders.web.worker.runner import Json, WatchedRunner


def load(_runner: WatchedRunner, name: str, content: str, started: list[str]) -> Json:
    """`started` names the files in which the learner has work already."""
    data, known = base64.b64decode(content), course().catalog
    submission = from_entries([Entry(PurePosixPath(name), len(data), lambda: data)], name, known)
    found = dict(_work(submission, started))
    work = {module: source for module, source in found.items() if module in course().names}
    work |= _helpers(submission, list(work.values()))
    notes = [*submission.notes_on(map(known.find, course().names))]
    notes += [it.note for it in submission.matches.values() if it.ambiguous and it.note]
    if others := [module for module in found if module not in work]:
        notes.append(f"Left out, as this site does not have them: {', '.join(others)}.")
    files = {}
    for module, source in work.items():
        if (text := _text_of(source)) is None:
            notes.append(f"Left out '{source.path}', which is not plain text. Save it as UTF-8.")
        else:
            files[f"{module.replace('.', '/')}.py"] = text
    if not files:
        raise KataError(" ".join([f"'{name}' holds no work on these exercises.", *notes]))
    return {"files": files, "notes": list(dict.fromkeys(notes))}


def _work(submission: Submission, started: list[str]) -> Iterator[tuple[str, Source]]:
    """A stub with only comments or helpers added is loaded too, but never in place of work."""
    for exercise in submission.catalog.exercises:
        if (source := submission.matches[exercise.name].source) is None:
            continue
        is_draft = source.path.name == exercise.file_name and _text_of(source) != stub(exercise)
        if not source.is_untouched(exercise.functions) or (
            is_draft and exercise.file_name not in started
        ):
            yield exercise.name, source


def _helpers(submission: Submission, importers: list[Source]) -> Iterator[tuple[str, Source]]:
    """The other files that the work imports, by the names that it uses."""
    for importer in importers:
        for module, source in submission.modules.items():
            is_named = all(
                it.isidentifier() and importer.may_import(it) for it in module.split(".")
            )
            if is_named and module not in course().names:
                yield module, source
                if source not in importers:
                    importers.append(source)


def _text_of(source: Source) -> str | None:
    try:
        text = decode_source(source.code)
    except (SyntaxError, UnicodeError):
        return None
    return None if "\0" in text else text
