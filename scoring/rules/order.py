"""The order in which a word takes its dependents: the paper's Figure 2, as far as its text shows it."""

from scoring.language.stanford import SUBJECTS

# A relation that is not listed, such as most prepositions, comes at "*".
STAGES: tuple[tuple[str, ...], ...] = (
    ("advmod", "npadvmod", "nn", "prt", "num", "poss", "aux"),
    ("amod",),
    ("dobj", "iobj", "acomp"),
    ("*",),
    ("xcomp",),
    ("conj_and", "conj_or", "conj_but", "appos"),
    tuple(SUBJECTS),
    ("ccomp",),
    ("neg",),
    ("advcl", "purpcl"),
    ("modality",),
    ("parataxis",),
    ("contrast",),
    ("circumstance",),
)
STAGE = {relation: stage for stage, relations in enumerate(STAGES) for relation in relations}
