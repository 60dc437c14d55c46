"""Hiding students' names in what they wrote."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape, unescape
from itertools import permutations

from autograder.course.names import letters
from autograder.course.roster import Person

_WORD = re.compile(r"[\u3400-\u9fff]|(?:[^\W_\u3400-\u9fff]|[\u0300-\u036f]|['’](?=\w\w))+")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.(?:edu|com|org|net|[a-z]{2})\b")
_REPEATS = re.compile(r"(\[(?:name|member \d+ of \d+)\])(?:[ ,-]{0,2}\1)+")
_SHORTEST_NUMBER = 5  # digits; a shorter student number could be a result
NAME = "[name]"
_key = lru_cache(maxsize=20_000)(letters)


def _keys(text: str) -> list[str]:
    return [_key(word) for word in _WORD.findall(text)]


class Names:
    """A class's names. A word of the `lesson`, such as "max", is a name only as "Max"."""

    def __init__(self, people: Iterable[Person], lesson: str) -> None:
        self._ordinary = set(_keys(lesson))
        self._pairs: set[tuple[str, ...]] = set()
        self._numbers: set[str] = set()
        for person in people:
            self._pairs.update(permutations(_name(person)[:6], 2))
            self._numbers.update([_key(person.number)] if self._is_secret(person.number) else [])

    def _is_secret(self, identifier: str) -> bool:
        shortest = _SHORTEST_NUMBER if identifier.isdigit() else 2
        return len(identifier) >= shortest and _key(identifier) not in self._ordinary

    def hide(self, text: str, team: Sequence[Person]) -> str:
        """The text without any part of its authors' names, or a classmate's full name or number."""
        own: dict[str, str] = {}
        for number, person in enumerate(team, 1):
            label = f"[member {number} of {len(team)}]" if len(team) > 1 else NAME
            own |= {key: label for key in _name(person) if len(key) > 1}
            known_as = [person.email, person.number, person.login, person.id]
            for secret in filter(self._is_secret, [*known_as, person.email.partition("@")[0]]):
                text = re.sub(rf"(?i)(?<![^\W_]){re.escape(secret)}(?![^\W_])", label, text)
        text = _EMAIL.sub("[email]", text)
        keys = ["", *_keys(text), ""]
        places = iter(range(1, len(keys)))

        def hidden(found: re.Match[str]) -> str:
            place = next(places)
            before, key, after = keys[place - 1 : place + 2]
            in_pair = {(before, key), (key, after)} & self._pairs
            may_be_name = found[0].istitle() or key not in self._ordinary
            if (may_be_name and (key in own or in_pair)) or key in self._numbers:
                return own.get(key, NAME)
            return found[0]

        return _REPEATS.sub(r"\1", _WORD.sub(hidden, text))

    def hide_in_html(self, html: str, team: Sequence[Person]) -> str:
        """The same for clean HTML, which also loses its links and its pictures' descriptions."""
        parts = re.split(r"""(<(?:[^>"]|"[^"]*")*>)""", html)
        texts = self.hide("\0".join(map(unescape, parts[::2])), team).split("\0")
        parts[::2] = map(escape, texts)
        parts[1::2] = map(_without_addresses, parts[1::2])
        return "".join(parts)


def _name(person: Person) -> list[str]:
    return list(dict.fromkeys(_keys(f"{person.name} {person.corrections.get('name', '')}")))


def _without_addresses(tag: str) -> str:
    tag = re.sub(r' (href|alt|rel)="[^"]*"', "", tag)
    return tag.replace("<img", '<img alt="A picture in the answer"')
