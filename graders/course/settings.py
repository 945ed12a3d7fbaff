"""Reads the TOML files that people write, and names the line of whatever is wrong in one."""

import re
import tomllib
from pathlib import Path
from typing import Any, Self

from graders.common.errors import KataError, unknown
from graders.common.light_dataclass import dataclass

TYPE_NAMES = {
    "str": "text in quotes",
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "list": "a list in [ ]",
    "dict": "a table",
    "datetime": "a date and time without quotes, such as 2026-10-05T23:59:00-04:00",
}


@dataclass(frozen=True)
class Settings:
    file: Path
    text: str
    values: dict[str, Any]

    @classmethod
    def read(cls, file: Path, until: str | None = None) -> Self:
        """Read the file, or only the part before the text `until`."""
        try:
            text = file.read_text(encoding="utf-8-sig")
            text = text.partition(until)[0] if until else text
            return cls(file, text, tomllib.loads(text))
        except OSError as error:
            raise KataError(f"'{file}' cannot be read: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise KataError(f"'{file}' is not UTF-8 text. Save it as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise KataError(f"'{file}' is not valid TOML: {error}.") from None

    def checked(self, table: dict[str, Any], **types: type) -> dict[str, Any]:
        """Check that the table has only these keys and types, and return it in lower-case keys."""
        for key, value in table.items():
            if (wanted := types.get(key.lower())) is None:
                raise self.error(key, str(unknown("key", key, types)))
            if type(value) is not wanted and (type(value), wanted) != (int, float):
                raise self.error(key, f"{key} must be {TYPE_NAMES[wanted.__name__]}.")
        return {key.lower(): value for key, value in table.items()}

    def texts(self, table: dict[str, Any], key: str) -> list[str]:
        if not all(isinstance(item, str) for item in table.get(key, ())):
            raise self.error(key, f"Each item of {key} must be text in quotes.")
        return list(table.get(key, ()))

    def error(self, word: str, message: str) -> KataError:
        """Return an error that names the file, and the line on which `word` is a key or value."""
        pattern = rf"^[^#\n]*?(?<!\w){re.escape(word)}(?=[\"']?\s*[=\].,])"
        found = re.search(pattern, self.text, re.MULTILINE | re.IGNORECASE)
        line = f", line {self.text.count(chr(10), 0, found.end()) + 1}" if found else ""
        return KataError(f"'{self.file}'{line}: {message}")
