"""What a loaded file says of one drug, before its terms are looked up."""

import unicodedata
from typing import NamedTuple

import msgspec

OPENFDA = "openFDA labels"
SIDER_EFFECTS = "SIDER side effects"
SIDER_USES = "SIDER indications"
SIDER_NAMES = "SIDER drug names"
CLASSES = "Drug classes"


class Listing(msgspec.Struct, omit_defaults=True):
    key: str  # SIDER's files name a drug by the same code; the others by its generic name
    name: str = ""
    brands: list[str] = []
    uses: list[str] = []
    harms: list[str] = []
    prose: bool = False  # uses and harms are a label's sections, not single terms
    dated: str = ""  # a label's, as 20240131
    classes: list[str] = []
    isomers: bool = False  # it covers stereoisomers too, as SIDER's citalopram does escitalopram


class Loaded(NamedTuple):
    kind: str
    listings: list[Listing]


def plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).lower().split())
