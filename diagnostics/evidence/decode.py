"""Turns the bytes of a text file into text, whatever saved it."""

import codecs
import re

_SAMPLE_BYTES = 64 * 1024
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CODE_PAGES = ["cp1252", "cp1251", "cp1250", "cp850", "cp866", "gb18030", "cp932", "cp949", "big5"]
_CONTROLS = re.compile(r"[\x01-\x06\x0e-\x1a\x1c-\x1f]")
_NOT_ASCII = re.compile(rb"[\x80-\xff]")


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 form that a file starts in, by its mark or its zero bytes."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:_SAMPLE_BYTES:2], head[1:_SAMPLE_BYTES:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        # Mostly zeros on one side only: a log that mixes UTF-8 and UTF-16 is not taken for either.
        if zeros.count(0) > 0.6 * len(zeros) and letters.count(0) < 0.05 * len(letters):
            return encoding
    return None


def is_text(head: bytes) -> bool:
    text = head.decode(wide_encoding(head) or "latin-1", errors="replace")
    zeros_allowed = 0.5 if text[:16].isprintable() or "\n" in text else 0
    controls, zeros = len(_CONTROLS.findall(text)), text.count("\0")
    return controls <= 0.01 * len(text) and zeros <= zeros_allowed * len(text)


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or wide_encoding(data)
    if encoding:
        return data.decode(encoding, errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        return data.decode(_guess(data, error.start), errors="replace")


def _guess(data: bytes, first_bad: int) -> str:
    start = max(data.rfind(b"\n", 0, first_bad) + 1, first_bad - 1024)
    lines = data[start : start + _SAMPLE_BYTES].splitlines()
    sample = b"\n".join(line for line in lines if _NOT_ASCII.search(line))

    as_utf8 = sample.decode(errors="replace")
    broken = as_utf8.count("\ufffd")
    if sum(not char.isascii() for char in as_utf8) > 4 * broken:
        return "utf-8"  # With a few damaged characters.

    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_CODE_PAGES).best()
    if best is None:
        return "cp1252"
    # A two-byte code page would swallow the ASCII letter after a lone Western accent.
    lone_accents = not re.search(rb"[\x80-\xff]{2}", sample)
    return "cp1252" if lone_accents and best.multi_byte_usage else best.encoding
