"""What the clause splitter sees in a sentence: its predications, and the joints between them.

Parses of run-on reviews attach whole clauses almost at random, so this leans on tags and subjects.
"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from scoring.language import datafiles
from scoring.language.stanford import SUBJECTS
from scoring.language.tree import Tree

WORDS = datafiles.classes("grammar.txt")
PAUSES = frozenset({",", ";", ":", "-", "--", "---", "–", "—"})
JOINING = PAUSES | WORDS["conjunction"] | WORDS["contrast"]
FINITE = frozenset({"VBD", "VBP", "VBZ", "MD"})
ADVERBS = frozenset({"RB", "RBR", "UH"})
SUBJECT = SUBJECTS | {"expl"}
OPENS_CLAUSE = WORDS["subordinator"] | {"think", "say", "hope", "believe", "know"}
AUXILIARIES = frozenset({"aux", "auxpass", "cop"})


class Joint(NamedTuple):
    """Punctuation, conjunctions or both, such as ", and then"."""

    opens: int  # the word that would begin a clause: punctuation stays behind
    after: int  # the first word past the joint
    word: str  # its first conjunction, or else its punctuation mark


class Predication(NamedTuple):
    start: int  # the first word of its subject, or the verb if it has none
    verb: int

    @property
    def has_subject(self) -> bool:
        return self.start < self.verb


class Sentence:
    """Words are known by their index in the review's tree."""

    def __init__(self, tree: Tree, words: range) -> None:
        self.tree, self.first, self.stop = tree, words.start, words.stop
        self.joining = {word for word in words if tree.words[word] in JOINING and self._joins(word)}
        self.joints = list(self._joints())
        self.predications = list(self._predications())

    def word(self, index: int) -> str:
        return self.tree.words[index] if self.first <= index < self.stop else ""

    def lemma(self, index: int) -> str:
        return self.tree.lemmas[index] if self.first <= index < self.stop else ""

    def tag(self, index: int) -> str:
        return self.tree.tags[index] if self.first <= index < self.stop else ""

    def predicate(self, verb: int) -> int:
        """The word that holds a verb's subject and role: "gone" for "is" in "it is gone"."""
        return self.tree.heads[verb] if self.tree.relations[verb] in AUXILIARIES else verb

    def before(self, word: int) -> int:
        """The previous word, passing over adverbs."""
        word -= 1
        while self.tag(word) in ADVERBS and word not in self.joining:
            if self.word(word) in WORDS["subordinator"]:
                break
            word -= 1
        return word

    def joints_between(self, low: int, high: int) -> list[Joint]:
        """Those that open after `low`, up to and including `high`."""
        first, last = (bisect_right(self.joints, word, key=lambda joint: joint.opens) for word in (low, high))
        return self.joints[first:last]

    def phrase(self, start: int) -> range:
        """From a word to the next joint."""
        end = start
        while end < self.stop and end not in self.joining:
            end += 1
        return range(start, end)

    def _joins(self, index: int) -> bool:
        """Whether a word that can join clauses may be doing so."""
        before, word, after = map(self.word, range(index - 1, index + 2))
        match word:
            case "-":  # not "co-pay"
                return " " in self.tree.text[self.tree.starts[index] - 1 : self.tree.ends[index] + 1]
            case "but":  # not "nothing but trouble"
                return before not in ("nothing", "anything", "everything", "all")
            case "yet":  # not "no relief yet"
                return self.tag(index) == "CC" or before == "," or after in WORDS["subject pronoun"]
            case "plus":  # not "a big plus"
                return self.tag(index - 1) not in ("DT", "JJ")
            case "however":  # not "I do however have", nor "this, however, is"
                before_verb = self.tag(index + 1 + (after == ",")) in FINITE
                inserted = before_verb and (after == "," or before != ",")
                return not inserted and self.lemma(index - 1) not in ("do", "be", "have", "now")
            case "or" if after == "so":
                return False
            case "and" | "or":  # not "4 or 5", "on and off", nor "my doctor and I"
                numbers = self.tag(index - 1) == "CD" and (self.tag(index + 1) == "CD" or after == "a")
                is_object = self.tag(index - 3) in ("IN", "TO", "VBD")
                couple = after == "i" and before in WORDS["companion"] and not is_object
                return not (numbers or couple or f"{before} {word} {after}" in WORDS["pair"])
            case "so":  # not "so tired"
                degree = self.tag(index + 1) in ("JJ", "RB", "VBN") and after not in ("now", "then", "maybe")
                return not degree and after != "that" and before not in ("or", "even")
            case "then":  # not "since then", "now and then", nor "better then before"
                fixed = before in ("since", "until", "by", "back") or self.word(index - 2) == "now"
                return not fixed and self.tag(index - 1) != "JJR"
        return True

    def _joints(self) -> Iterator[Joint]:
        for word in sorted(self.joining):
            if word - 1 not in self.joining:
                opens = after = word
                while after in self.joining:
                    opens += opens == after and self.word(after) in PAUSES
                    after += 1
                if after < self.stop and self.tag(after) not in (".", "-RRB-"):
                    name = self.word(opens if opens < after else word)
                    yield Joint(opens - (self.word(opens - 1) == "("), after, name)

    def _predications(self) -> Iterator[Predication]:
        tree, words = self.tree, range(self.first, self.stop)
        subjects = {tree.heads[word]: word for word in words if tree.relations[word] in SUBJECT}
        floor = self.first  # a subject comes after the previous verb
        for verb in words:
            tag = tree.tags[verb]
            if tag == "VBN" and subjects.get(verb) == self.before(verb):
                tag = "VBD"  # the tagger often takes "the rash cleared" for a participle
            if not tag.startswith(("VB", "MD")):
                continue
            before = self.before(verb)
            if before >= floor and self.word(before) in WORDS["nominative"]:
                start = before
                if before == floor > self.first and self._is_inverted(floor - 1):
                    continue
            elif tag not in FINITE or before == floor - 1 >= self.first:
                continue
            elif self.word(before) in WORDS["subject pronoun"]:
                start = before
            elif floor <= (subject := subjects.get(self.predicate(verb), verb)) < verb:
                start = self._subject_start(subject, verb, floor)
            else:
                start = verb
            yield Predication(start, verb)
            floor = verb + 1

    def _is_inverted(self, verb: int) -> bool:
        """Whether an auxiliary comes before its subject, as in "not only did I sleep"."""
        auxiliary = self.lemma(verb) in ("do", "have") or self.tag(verb) == "MD"
        return auxiliary and self.tag(self.before(verb)) in ("", "CC", ",")

    def _subject_start(self, start: int, verb: int, floor: int) -> int:
        while start > floor and start - 1 not in self.joining and start <= self.tree.heads[start - 1] < verb:
            start -= 1
        # The parser reads "I took it for acne and my skin cleared" as if "acne and my skin" cleared.
        opens_clause = start - 1 in self.joining or self.lemma(start - 1) in OPENS_CLAUSE
        if floor > self.first and not opens_clause and (joints := self.joints_between(start, verb)):
            return joints[-1].after if self.before(verb) >= joints[-1].after else verb
        return start
