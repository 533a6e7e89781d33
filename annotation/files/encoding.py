"""Turning a file's bytes into text."""

from pathlib import Path

from charset_normalizer import from_bytes

from annotation.errors import Refusal

# Reviews are English with the odd accent, which is too little to rank encodings by: left to
# itself, the detector garbles most Windows files. So it only says which of these are possible.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
BLOCK_BYTES = 4096
SAMPLE_BYTES = 1_000_000
NOT_A_TABLE = "This file cannot be read as a table. Save it as CSV UTF-8, Excel, JSON or JSON Lines."


def detect_encoding(path: Path) -> str:
    matches = from_bytes(
        _telling_blocks(path), cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    possible = [name for match in matches for name in match.could_be_from_charset]
    if not possible:
        raise Refusal(NOT_A_TABLE)
    return min(possible, key=ENCODINGS.index).replace("utf_8", "utf_8_sig")


def _telling_blocks(path: Path) -> bytes:
    """Plain ASCII says nothing of the encoding, and a large file is too much to decode at once."""
    sample = bytearray()
    with path.open("rb") as file:
        while len(sample) < SAMPLE_BYTES and (block := bytearray(file.read(BLOCK_BYTES))):
            while block[-1] > 127 and (rest := file.read(2)):  # so that it ends with a whole character
                block += rest
            if not block.isascii() or b"\0" in block:
                sample += block
    return bytes(sample)
