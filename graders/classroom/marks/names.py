"""Compares the name in a download with the one in a sheet."""

import re

from graders.common.tables import key, words


def letters(name: str) -> str:
    """Keep only letters and digits, as an LMS may drop the rest from a file's name."""
    return re.sub(r"[\W_]+", "", key(name))


def are_alike(in_download: str, in_sheet: str) -> bool:
    """Tell whether the download's name has any word of the sheet's, if that has one."""
    parts = words(re.sub(r"\d", " ", in_sheet))
    parts = tuple(word for word in parts if len(word) > 1) or parts
    return not parts or any(word in letters(in_download) for word in parts)
