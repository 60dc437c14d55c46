"""Names as people spell them, and as parts of a path."""

import getpass
import re
import unicodedata
from contextlib import suppress
from difflib import get_close_matches

_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


def words(text: str) -> list[str]:
    """The words of a name without case, accents or punctuation. A Chinese character is a word."""
    if text.isascii():
        return re.findall(r"[a-z0-9]+", text.lower().replace("'", ""))
    kept = []
    for c in unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS):
        if "\u3400" <= c <= "\u9fff":
            kept.append(f" {c} ")
        elif not unicodedata.combining(c) and c not in "'\N{RIGHT SINGLE QUOTATION MARK}":
            kept.append(c if unicodedata.category(c)[0] in "LMN" else " ")
    return "".join(kept).split()


def letters(text: str) -> str:
    """The same for `Student ID` and `student_id`."""
    return "".join(words(text))


def name_key(name: str) -> str:
    """The same for `Doe, José` and `jose doe`."""
    return " ".join(sorted(words(name)))


def same_letters(one: str, other: str) -> bool:
    """Canvas runs `Doe, Jane` together as `doejane`."""
    return bool(words(one)) and sorted(letters(one)) == sorted(letters(other))


def shared_words(one: str, other: str) -> int:
    """How many words of one name are in the other, allowing for a typing mistake."""
    theirs = words(other)
    return sum(
        word in theirs or bool(get_close_matches(word, theirs, 1, 0.75)) for word in set(words(one))
    )


def alike(one: str, other: str) -> bool:
    """Do the two names have anything in common?"""
    return shared_words(one, other) > 0 or same_letters(one, other)


def contradict(one: str, other: str) -> bool:
    """Are these two people's names? A missing name, or one in another script, shows nothing."""
    return bool(_scripts(one) & _scripts(other)) and not alike(one, other)


def _scripts(name: str) -> set[str]:
    return {unicodedata.name(c, "?").split()[0] for c in name if c.isalpha()}


def file_name(text: str) -> str:
    """One part of a path that is safe on Linux, macOS and Windows."""
    name = unicodedata.normalize("NFC", text)
    name = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]', "_", name).strip().rstrip(". ")
    if len(name.encode()) > 150:
        name = name.encode()[:100].decode(errors="ignore") + name[-10:]
    return f"_{name}" if not name or _RESERVED.match(name) else name


def own_login() -> str:
    """The login of whoever runs this, or "" where there is none, as in some containers."""
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return ""
