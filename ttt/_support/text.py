"""Bytes as text, however they were saved, and text made safe to store or show."""

import codecs
import json
import re
from dataclasses import dataclass

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CODE_PAGES = [f"cp{n}" for n in (1250, 1251, 1253, 1254, 1255, 1256, 1257, 932, 950)]
_NOT_WESTERN = re.compile(r"[^\x00-\x7f]{4}|[A-Za-z][¹³±¿¡£¥‡ˆ˜‰][a-z]|[a-z][ŽŠŸ]")


@dataclass(frozen=True)
class Encoding:
    """How a file was saved, so that it can be written back the same way."""

    name: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.name)


def encoding_of(data: bytes) -> Encoding:
    """UTF-8, 16 or 32, with or without a byte-order mark, or else the likeliest code page."""
    for bom, name in _BOMS.items():
        if data.startswith(bom):
            return Encoding(name, bom)
    if data[:200].count(0) > len(data[:200]) // 8:
        if (name := json.detect_encoding(data)).startswith("utf-32") and len(data) % 4 == 0:
            return Encoding(name)
        is_little_endian = data[1:200:2].count(0) > data[:200:2].count(0)
        return Encoding("utf-16-le" if is_little_endian else "utf-16-be")
    try:
        data.decode()
    except UnicodeDecodeError:
        return Encoding(_code_page(data))
    return Encoding()


def decode(data: bytes) -> str:
    """A file's text, with plain line endings. A damaged character is replaced."""
    encoding = encoding_of(data)
    text = data[len(encoding.bom) :].decode(encoding.name, "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode_exactly(data: bytes) -> tuple[str, Encoding]:
    """A file's text, unchanged, and its encoding. Raises UnicodeError if it is not text."""
    encoding = encoding_of(data)
    text = data[len(encoding.bom) :].decode(encoding.name)
    if "\0" in text:
        raise UnicodeError("it holds a NUL byte, so it is not text")
    return text, encoding


def _code_page(data: bytes) -> str:
    """Western Windows where that reads well, since detection is poor on a few accents."""
    western = data.decode("cp1252", errors="replace")
    if "\ufffd" not in western and not _NOT_WESTERN.search(western):
        return "cp1252"
    from charset_normalizer import from_bytes

    fields = [field for field in re.split(rb"[,;\t\r\n]", data[:20_000]) if not field.isascii()]
    candidates = [*_CODE_PAGES, "gb2312", "euc_kr", "mac_roman"]
    for match in from_bytes(b" ".join(fields), cp_isolation=candidates):
        if data.decode(match.encoding, errors="ignore").encode(match.encoding) == data:
            return match.encoding
    return "latin-1" if "\ufffd" in western else "cp1252"


def clean(text: str) -> str:
    """Text that any file or database can hold: no lone surrogates, no NULs."""
    return text.encode(errors="replace").decode().replace("\0", "")


def printable(text: str, keep: str = "") -> str:
    """Text that cannot move a terminal's cursor or change its colours, except by `keep`."""
    return "".join(c if c.isprintable() or c in keep else " " if c.isspace() else "?" for c in text)


def plural(count: int, noun: str, nouns: str = "") -> str:
    """Such as "1 state" or "4,520 states". Give `nouns` where adding an s is wrong."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def signed(value: float) -> str:
    """An agent's estimate, to two places."""
    return f"{value:+z.2f}".replace("-", "−")
