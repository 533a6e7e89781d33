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
RANK = {relation: rank for rank, relations in enumerate(reversed(STAGES)) for relation in relations}


def climbing_order(reading: Reading) -> list[int]:
    """The words to join: those of the deepest heads first, and for each head stage by stage."""
    heads, depths = reading.heads, reading.depths
    rank, other, stages = RANK.get, RANK["any other"], len(STAGES)
    turns = {
        word: rank(relation, other) + stages * depths[heads[word]]
        for word, relation in enumerate(reading.relations)
        if relation not in SILENT
    }
    return sorted(turns, key=turns.__getitem__, reverse=True)
