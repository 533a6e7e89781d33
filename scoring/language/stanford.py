"""From spaCy's dependencies to the collapsed Stanford ones that Na & Kyaing's rules are written for."""

from collections.abc import Sequence

ROOT = -1
SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass"})
RENAMED = {
    "ROOT": "root",
    "acl": "vmod",
    "agent": "prep",
    "attr": "acomp",
    "case": "possessive",
    "compound": "nn",
    "dative": "iobj",
    "intj": "discourse",
    "nmod": "nn",
    "nummod": "num",
    "oprd": "acomp",
    "relcl": "rcmod",
}
# Prepositions of two words, by their first.
SECOND_WORDS = {"because": "of", "due": "to", "instead": "of", "out": "of", "thanks": "to", "prior": "to"}


class Graph:
    """A dependency tree that can be rearranged."""

    def __init__(
        self,
        words: Sequence[str],
        lemmas: Sequence[str],
        tags: Sequence[str],
        heads: Sequence[int],
        relations: Sequence[str],
    ) -> None:
        self.words, self.lemmas, self.tags = words, lemmas, tags
        self.heads = list(heads)
        self.relations = [RENAMED.get(relation, relation) for relation in relations]
        self.children: list[list[int]] = [[] for _ in range(len(words) + 1)]  # the last is ROOT's
        for word, head in enumerate(heads):
            self.children[head].append(word)

    def child(self, head: int, *relations: str) -> int | None:
        return next((word for word in self.children[head] if self.relations[word] in relations), None)

    def attach(self, word: int, head: int, relation: str) -> None:
        self.children[self.heads[word]].remove(word)
        self.children[head].append(word)
        self.heads[word], self.relations[word] = head, relation

    def promote(self, word: int, relation: str, demoted_to: str) -> None:
        """Put a word in its head's place, and give it that head and the head's other dependents."""
        old = self.heads[word]
        self.attach(word, self.heads[old], relation)
        for sibling in list(self.children[old]):
            self.attach(sibling, word, self.relations[sibling])
        self.attach(old, word, demoted_to)

    def top_down(self) -> list[int]:
        order = list(self.children[ROOT])
        for word in order:
            order.extend(self.children[word])
        return order

    def depths(self) -> tuple[int, ...]:
        depths = [-1] * len(self.children)
        for word in self.top_down():
            depths[word] = depths[self.heads[word]] + 1
        return tuple(depths[:-1])

    def subjects(self) -> tuple[int, ...]:
        """Each word's subject. Conjuncts and open complements with none of their own share their head's."""
        subjects = [ROOT] * len(self.children)
        for word, relation in enumerate(self.relations):
            if relation in SUBJECTS:
                subjects[self.heads[word]] = word
        for word in self.top_down():
            if subjects[word] == ROOT and self.relations[word].startswith(("conj", "xcomp")):
                subjects[word] = subjects[self.heads[word]]
        return tuple(subjects[:-1])


def collapse(
    words: Sequence[str],
    lemmas: Sequence[str],
    tags: Sequence[str],
    heads: Sequence[int],
    relations: Sequence[str],
) -> Graph:
    graph = Graph(words, lemmas, tags, heads, relations)
    for word in [word for word, relation in enumerate(graph.relations) if relation == "conj"][::-1]:
        _name_conjunct(graph, word)
    for word, lemma in enumerate(lemmas):
        relation = graph.relations[word]
        if relation == "det" and lemma == "no":
            graph.relations[word] = "neg"
        elif relation == "ccomp":
            _open_small_clause(graph, word)
        if tags[word] in ("IN", "TO") or relation == "prep" or lemma in SECOND_WORDS:
            _collapse_preposition(graph, word)
        elif lemma == "be" and (complement := graph.child(word, "acomp")) is not None:
            graph.promote(complement, graph.relations[word], "cop")
    for word in graph.children[ROOT]:
        graph.relations[word] = "root"
    return graph


def _name_conjunct(graph: Graph, word: int) -> None:
    """conj + cc is conj_and, conj_or or conj_but. Commas in a list take the conjunction that ends it."""
    head = graph.heads[word]
    before = [cc for cc in graph.children[head] if graph.relations[cc] == "cc" and head < cc < word]
    if before:
        name = {"or": "or", "nor": "or", "but": "but", "yet": "but"}.get(graph.words[before[-1]], "and")
    else:
        name = "and" if graph.child(word, "conj_or") is None else "or"
    graph.relations[word] = f"conj_{name}"


def _open_small_clause(graph: Graph, word: int) -> None:
    """In "made me dizzy", "me" is the object and "dizzy" an open complement."""
    head = graph.heads[word]
    subject = graph.child(word, "nsubj")
    finite = graph.tags[word] in ("VBD", "VBP", "VBZ", "MD") or graph.lemmas[word] == "be"
    causative = graph.lemmas[head] in ("make", "help", "let", "keep", "leave")
    if subject is None or word < head or (finite and not causative):
        return
    if graph.child(word, "aux", "auxpass", "mark", "cop") is None:
        graph.attach(subject, head, "dobj")
        graph.relations[word] = "xcomp"


def _collapse_preposition(graph: Graph, word: int) -> None:
    """prep + pobj is one relation, such as prep_for, from the preposition's head to its object."""
    name = graph.words[word]
    second = word + 1
    if second < len(graph.words) and SECOND_WORDS.get(name) == graph.words[second]:
        name = f"{name}_{graph.words[second]}"
        if graph.heads[second] == word:
            for child in list(graph.children[second]):
                graph.attach(child, word, graph.relations[child])
            graph.relations[second] = "mwe"
    if (target := graph.child(word, "pobj")) is not None:
        kind = "prep"
    elif (target := graph.child(word, "pcomp")) is not None:
        kind = "prepc"
    else:
        return
    relation = graph.relations[word]
    keeps_role = relation.startswith("conj") or not name.replace("_", "").isalpha()
    graph.promote(target, relation if keeps_role else f"{kind}_{name}", "case")
