"""Turning a file's bytes into text."""

import codecs

from annotation.errors import Refusal
from annotation.files.sources import Source

# Those that are detected. Any other that Python knows can be asked for by name.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 with a byte-order mark",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "utf-32": "UTF-32",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
}
BLOCK_BYTES = 1024
SAMPLE_BYTES = 200_000
NOT_A_TABLE = "This file cannot be read as a table. Save it as CSV UTF-8, Excel, JSON or JSON Lines."


def detect_encoding(source: Source) -> str:
    if not (sample := _telling_blocks(source)):
        return "utf-8"
    import chardet  # slow to import

    found = chardet.detect(
        sample, max_bytes=len(sample), include_encodings=ENCODINGS, compat_names=False, prefer_superset=False
    )
    if not found["encoding"]:
        raise Refusal(NOT_A_TABLE)
    return found["encoding"]


def codec_named(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise Refusal(f"There is no encoding called “{encoding}”. Try utf-8, cp1252 or mac-roman.") from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


def notes_on(codec: str) -> list[str]:
    """Only Unicode can be told for certain."""
    if codec.startswith("utf"):
        return []
    return [
        f"The file is not UTF-8, and was read as {ENCODINGS.get(codec, codec)}. "
        "If accents or apostrophes look wrong, choose another encoding (--encoding)."
    ]


def _telling_blocks(source: Source) -> bytes:
    """Plain ASCII says nothing of the encoding, and a large file is too much to decode at once."""
    sample = bytearray()
    with source.open() as file:
        while len(sample) < SAMPLE_BYTES and (block := bytearray(file.read(BLOCK_BYTES))):
            while block[-1] > 127 and (rest := file.read(4)):  # so that it ends with a whole character
                block += rest
            if not block.isascii() or b"\0" in block:
                sample += block
    return bytes(sample)
