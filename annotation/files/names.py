"""The column names that we know, likeliest first, as `plain` spells them."""

import re
import unicodedata
from collections.abc import Iterable

TEXT = (
    "text",
    "review",
    "reviews",
    "reviewtext",
    "reviewbody",
    "reviewcontent",
    "patientreview",
    "userreview",
)
# Where no column holds the whole review, these are its parts.
SECTION = (
    "benefitsreview", "sideeffectsreview", "commentsreview", "benefits", "sideeffects", "comments", "comment",
    "body", "content", "feedback", "experience", "narrative", "opinion", "post", "message", "pros", "cons",
)  # fmt: skip
DRUG = ("drug", "drugname", "urldrugname", "medication", "medicationname", "medicine", "product", "treatment")
CONDITION = ("condition", "conditionname", "medicalcondition", "indication", "reason", "diagnosis", "disease")
RATING = ("rating", "overallrating", "userrating", "satisfaction", "stars", "score")
ID = ("id", "reviewid", "uniqueid", "sourceid", "postid", "commentid", "recordid", "responseid", "uid")
CLAUSE = ("clause", "clausetext", "sentence", "sentencetext", "segment", "segmenttext", "unittext", "excerpt")
CODER = ("coder", "annotator", "rater", "codername", "coderid", "annotatorid", "raterid", "codedby")
CODING = ("unit", "coder", "clauses", "start", "end", *CLAUSE)
LABEL = "label"  # the question, for labels that come without one
# Our exports say these of a review's place in its study, so they mean nothing in another.
DERIVED = ("reviewkey", "split", "decision", "codingid")
EXTRA = "extra."  # in our CSV files, goes before the name of a column that came with the review

KNOWN = frozenset(TEXT + SECTION + DRUG + CONDITION + RATING + ID + CODING)


def plain(name: str) -> str:
    """A name without its case, punctuation or bracketed remark: "Drug name (brand)" is "drugname"."""
    return re.sub(r"(?<=.)\([^()]*\)|[\W_]", "", name.casefold())


def loose(typed: str) -> str:
    """A label or a coder's name, without the ways in which typing it twice may differ."""
    return "_".join(unicodedata.normalize("NFKC", typed).casefold().removesuffix(".").split())


def find(columns: Iterable[str], *names: str) -> str | None:
    """The column that goes by the earliest of `names`."""
    spelt = {plain(column): column for column in reversed(list(columns))}
    return next((spelt[name] for name in names if name in spelt), None)


def unnamed(position: int) -> str:
    return f"Column {position}"
