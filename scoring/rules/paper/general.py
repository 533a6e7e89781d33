"""Section 3.5.1: general rules. `head` and `child` are the paper's governor and dependent."""

from scoring.language.stanford import SUBJECTS
from scoring.language.tree import ROOT
from scoring.rules.phrase import Phrase, alike, modify, negate, predicate_of, weigh
from scoring.rules.reading import Reading
from scoring.rules.rule import link_rule, word_rule


@link_rule("Adjectival phrase", "advmod")
def adjectival_phrase(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """An adverb strengthens its adjective, and a negative adverb overrides a positive one (Table 2)."""
    return head.scoring(modify(child.value, head.value)) if "adjective" in head else None


@link_rule("Verb phrase", "advmod")
def verb_phrase(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """An adverb acts on a verb as it does on an adjective: “fail badly”."""
    return None if "adjective" in head else head.scoring(modify(child.value, head.value))


@link_rule("Noun phrase", "amod")
def noun_phrase(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """An adjective acts on a noun as an adverb does on an adjective: “lousy drug”."""
    return head.scoring(modify(child.value, head.value))


@link_rule("Conjunct", "conj_and", "conj_or", "conj_but")
def conjunct(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """Like values add up across “and” and are averaged otherwise. Of unlike values, the larger wins."""
    if relation != "conj_and" and alike(head.value, child.value):
        return head.scoring((head.value + child.value) / 2)
    return head.scoring(weigh(head.value, child.value))


@link_rule("Predicate", "dobj", "iobj", "acomp")
def predicate(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """A verb acts on its object or complement as an adverb does on an adjective: “provide problems”."""
    return head.scoring(modify(head.value, child.value))


@link_rule("Clausal complement", "xcomp")
def clausal_complement(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """A positive head strengthens its complement, and a negative one negates it: “hard to like”."""
    return head.scoring(negate(child.value) if head.value < 0 else modify(head.value, child.value))


@link_rule("Clause", *SUBJECTS)
def clause(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """The predicate decides, unless it is positive and a negative subject is larger (Table 3)."""
    return head.scoring(predicate_of(child.value, head.value))


@link_rule("Clause connector", "advcl", "ccomp", "purpcl")
def clause_connector(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """Two clauses of one sign add up. Otherwise the larger wins."""
    return head.scoring(weigh(head.value, child.value))


@link_rule("Default")
def default(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """In any other relation, like values add up and the larger of unlike values wins (Table 4)."""
    return head.scoring(weigh(head.value, child.value))


@word_rule("Negation terms", classes=["negation"])
def negation_terms(reading: Reading, word: int) -> int | None:
    """A word such as “nothing” or “neither” negates its head, whatever the parser calls the relation."""
    if reading.heads[word] == ROOT or reading.relations[word] == "neg":
        return None
    reading.relations[word] = "neg"
    return word


@link_rule("Negation", "neg")
def negation(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """Negation reverses the value. A negated neutral term is −0.5."""
    return head.scoring(negate(head.value))


@link_rule("Polarity shifter", "advmod", "dobj", "acomp", "xcomp", *SUBJECTS)
def polarity_shifter(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """“Hardly” negates the word that it modifies, and “stop” its complement or else its subject."""
    if relation == "advmod":
        return head.scoring(negate(head.value)) if "shifter" in child else None
    return head.scoring(negate(child.value)).dropping("shifter", "decrease") if "shifter" in head else None
