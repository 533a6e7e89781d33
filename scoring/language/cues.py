"""The cues in a clause: the classes of its words and phrases, and whether its disorders are the treated one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from scoring.language import datafiles
from scoring.language.tree import Tree


@dataclass(slots=True)
class Phrases:
    """A trie."""

    cues: set[str] = field(default_factory=set)
    next: dict[str, "Phrases"] = field(default_factory=dict)


PHRASES = Phrases()
for cue, phrases in datafiles.classes("cues.txt").items():
    for phrase in phrases:
        node = PHRASES
        for word in phrase.split():
            node = node.next.setdefault(word, Phrases())
        node.cues.add(cue)
CONDITIONS = [
    (re.compile(rf"\b(?:{'|'.join(datafiles.items(heading))})"), words)
    for heading, words in datafiles.classes("conditions.txt").items()
]
STANDS_FOR = {
    **dict.fromkeys(
        "drug med medicine medication pill product stuff treatment cream gel patch bc implant".split(), "DRUG"
    ),
    **dict.fromkeys(
        "second third fourth fifth sixth seventh eighth ninth tenth few several couple".split(), "N"
    ),
    **dict.fromkeys("day week month year yr yrs wk wks mo mos night".split(), "TIME"),
    **dict.fromkeys(
        "january february march april may june july august september october november december jan feb aug sept oct nov dec".split(),
        "MONTH",
    ),
}
UNIT = re.compile(r"\d(mg|mcg|ml|lb|kg|x|yr|wk|day|week|month|year)|(mg|\$)")
SKIPPABLE = frozenset({"DT", "PRP$", "JJ", "RB", "HYPH", "PDT"})
NAMING = {
    ("treat", "dobj"),
    ("relieve", "dobj"),
    ("help", "dobj"),
    ("help", "prep_with"),
    ("diagnose", "prep_with"),
    ("control", "dobj"),
    ("relief", "prep_from"),
    ("suffer", "prep_from"),
    ("suffer", "prep_with"),
    ("struggle", "prep_with"),
    ("cure", "dobj"),
    ("ease", "dobj"),
}
DEPENDENT = (
    "advcl",
    "rcmod",
    "prepc",
    "prep_after",
    "prep_since",
    "prep_despite",
    "prep_without",
    "prep_because",
    "prep_due",
    "prep_before",
)


@lru_cache(maxsize=1024)
def treated_words(condition: str) -> frozenset[str]:
    condition = condition.lower()
    return frozenset().union(*(words for names, words in CONDITIONS if names.search(condition)))


class Cues:
    def __init__(self, tree: Tree, drug: str, condition: str) -> None:
        self.tree = tree
        self.condition = condition.lower()
        self.treated = set(treated_words(condition))
        self.drug = set(re.findall(r"[a-z]{4,}", drug.lower()))
        self.concepts = {tree.within(c.start, c.end).start: c for c in tree.concepts}
        self.unknown = set(tree.unknown)
        for i, concept in self.concepts.items():
            head = tree.within(concept.start, concept.end)[-1]
            while tree.relations[head].startswith("conj"):
                head = tree.heads[head]
            if (tree.lemmas[tree.heads[head]], tree.relations[head]) in NAMING or (
                tree.relations[head] == "prep_for"
                and (
                    not self.treated or tree.lemmas[tree.heads[head]] in ("take", "prescribe", "use", "work")
                )
            ):
                self.treated.add(concept.name.lower())

    def is_treated(self, concept):
        name = concept.name.lower()
        said = self.tree.text[concept.start : concept.end].lower()
        return (
            name in self.treated
            or name in self.condition
            or said in self.condition
            or said.split()[-1] in self.treated
        )

    def terms(self, words: range) -> Iterator[tuple[int, set[str]]]:
        tree = self.tree
        resume = 0
        for i in words:
            if i < resume:
                continue
            word, lemma = tree.words[i], tree.lemmas[i]
            forms = {word} if tree.tags[i] in ("JJR", "RBR", "JJS") else {word, lemma}
            if concept := self.concepts.get(i):
                resume = tree.within(concept.start, concept.end).stop
                forms = forms if resume == i + 1 else set()
                forms.add(concept.name.lower().split()[-1])
                forms |= {"ILL", "TREATED"} if self.is_treated(concept) else {"ILL"}
            elif lemma in self.treated or word in self.treated:
                forms.add("TREATED")
            elif not word.isalpha() and (unit := UNIT.search(word)):
                yield i, {"N"}
                unit = unit[1] or unit[2]
                forms = {unit, STANDS_FOR.get(unit, unit)}
            elif lemma in STANDS_FOR:
                forms.add(STANDS_FOR[lemma])
            elif tree.tags[i] == "CD" or word[0].isdigit():
                forms.add("N")
            elif word in self.drug or (
                i in self.unknown and tree.text[tree.starts[i]].isupper() and word not in PHRASES.next
            ):
                forms.add("DRUG")
            yield i, forms

    def of(self, words: range) -> tuple[set[str], set[str]]:
        tree = self.tree
        singles, found, used = [], [], set()
        open_ = []
        for i, forms in self.terms(words):
            steps = [
                (nxt, (*path, i)) for node, path in open_ for form in forms if (nxt := node.next.get(form))
            ]
            for node, path in steps:
                if node.cues:
                    found.append((i, node.cues))
                    used.update(path)
            cues = set()
            for form in forms:
                if node := PHRASES.next.get(form):
                    steps.append((node, (i,)))
                    cues |= node.cues
            if "TREATED" in forms:
                cues -= {"body", "complaint"}
                found.append((i, {"treated"}))
            elif "ILL" in forms:
                cues -= {"body", "complaint"}
                found.append((i, {"symptom"}))
            if "DRUG" in forms:
                found.append((i, {"drug"}))
            if cues:
                singles.append((i, cues))
            open_ = (
                open_[-8:] + steps
                if tree.tags[i] in SKIPPABLE and tree.words[i] not in ("not", "no")
                else steps
            )
        found += [(i, cues) for i, cues in singles if i not in used]
        every, main = {"always"}, {"always"}
        for i, cues in found:
            every |= cues
            while i in words and not tree.relations[i].startswith(DEPENDENT):
                i = tree.heads[i]
            if i not in words or tree.heads[i] not in words:
                main |= cues
        return every, main
