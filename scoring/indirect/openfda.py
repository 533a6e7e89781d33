"""Drug labels as openFDA gives them: an answer of its API, or a part of its bulk download."""

import mmap
import re
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO

import msgspec

from annotation.errors import Refusal
from annotation.files import limits
from scoring.indirect.listing import OPENFDA, Listing, Loaded

Texts = list[str] | str | None


class _Names(msgspec.Struct):
    generic_name: Texts = None
    substance_name: Texts = None
    brand_name: Texts = None
    pharm_class_epc: Texts = None


class _Label(msgspec.Struct):
    results: list[msgspec.Raw] = []  # where it only wraps the labels
    openfda: _Names | None = None
    effective_time: str | int | None = None
    indications_and_usage: Texts = None
    adverse_reactions: Texts = None
    boxed_warning: Texts = None
    warnings: Texts = None
    warnings_and_cautions: Texts = None
    precautions: Texts = None
    when_using: Texts = None


def read_openfda(text: IO[str]) -> Loaded:
    """The newest label of each drug: every repackager files its own copy."""
    newest: dict[str, Listing] = {}
    brands: dict[str, set[str]] = {}
    for label in _labels(text):
        names = label.openfda or _Names()
        if name := " / ".join(_texts(names.substance_name) or _texts(names.generic_name)[:1]).lower():
            brands.setdefault(name, set()).update(brand.lower() for brand in _texts(names.brand_name))
            if name not in newest or str(label.effective_time or "") > newest[name].dated:
                newest[name] = _listing(name, label, names)
    if not newest:
        raise Refusal(
            "This JSON file holds no openFDA drug label that names its drug in “openfda.generic_name”."
        )
    for name, listing in newest.items():
        listing.brands = sorted(brands[name])
    return Loaded(OPENFDA, list(newest.values()))


def _labels(text: IO[str]) -> Iterator[_Label]:
    """A bulk file is most of a gigabyte, so it is mapped, and its labels are decoded one at a time."""
    with TemporaryFile() as file:
        while block := text.read(limits.MEGABYTE):
            file.write(block.encode())
        file.flush()
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    try:
        for value in msgspec.json.Decoder(list[msgspec.Raw] | _Label).decode_lines(content):
            if isinstance(value, _Label):
                yield value
            for label in value.results if isinstance(value, _Label) else value:
                yield msgspec.json.decode(label, type=_Label)
    except msgspec.ValidationError as error:
        raise Refusal(f"This JSON file is not laid out as openFDA's labels are: {error}.") from None
    except msgspec.DecodeError as error:
        raise Refusal(f"The file is not valid JSON, or is cut short: {error}.") from None
    except RecursionError:
        raise Refusal("The file is nested too deeply to be an openFDA label.") from None


def _listing(name: str, label: _Label, names: _Names) -> Listing:
    uses = _texts(label.indications_and_usage)
    harms = _texts(
        label.adverse_reactions,
        label.boxed_warning,
        label.warnings,
        label.warnings_and_cautions,
        label.precautions,
        label.when_using,
    )
    if sum(map(len, uses + harms)) > limits.CELL_CHARACTERS:
        raise Refusal(f"The label of {name[:80]} is over {limits.CELL_CHARACTERS:,} characters long.")
    classes = [re.sub(r" ?\[\w+\]$", "", each).lower() for each in _texts(names.pharm_class_epc)]
    return Listing(
        name, name, uses=uses, harms=harms, prose=True, dated=str(label.effective_time or ""), classes=classes
    )


def _texts(*fields: Texts) -> list[str]:
    texts = (text for field in fields for text in ([field] if isinstance(field, str) else field or ()))
    return [plain for text in texts if (plain := " ".join(text.replace("\0", " ").split()))]
