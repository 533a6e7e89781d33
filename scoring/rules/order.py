"""The order in which a word takes its dependents: the paper's Figure 2, as far as its text shows it."""

from scoring.language.stanford import SUBJECTS
from scoring.rules.reading import IGNORED, MERGED, Reading

# A word in one of these relations is never joined to a head.
SILENT = frozenset({"root", "det", "punct", "case", "cc", "mark", "cop", "auxpass", MERGED, IGNORED})
# A dependent with no value and no class is joined only in these: "stopped the drug", "hard to take".
ALWAYS_JOINED = frozenset(
    {"nn", "dobj", "acomp", "xcomp", "conj_or", "conj_but", "neg", "modality", *SUBJECTS}
)
STAGES: tuple[tuple[str, ...], ...] = (
    ("advmod", "npadvmod", "nn", "prt", "num", "poss", "aux"),
    ("amod",),
    ("dobj", "iobj", "acomp"),
    ("any other",),
    ("xcomp",),
    ("conj_and", "conj_or", "conj_but", "appos"),
    tuple(SUBJECTS),
    ("ccomp",),
    ("neg",),
    ("advcl", "purpcl"),
    # The rest are given by rules that are not in the paper.
    ("modality",),
    ("parataxis",),
    ("contrast",),
    ("circumstance",),
)
# The higher its rank, the sooner a dependent is joined.
RANK = {relation: rank for rank, relations in enumerate(reversed(STAGES)) for relation in relations}
OTHER = RANK["any other"]


def climbing_order(reading: Reading) -> list[int]:
    """The words to join: those of the deepest heads first, and for each head stage by stage."""
    heads, depths = reading.heads, reading.depths
    turns, stages = {}, len(STAGES)
    for word, relation in enumerate(reading.relations):
        if relation not in SILENT:
            turns[word] = RANK.get(relation, OTHER) + stages * depths[heads[word]]
    return sorted(turns, key=turns.__getitem__, reverse=True)
