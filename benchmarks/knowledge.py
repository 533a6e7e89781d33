"""What mined proposals add to the rules, how long mining takes, and each method's own figure.

No label or rating of an evaluated review reaches a miner, except in figures that say “5 folds”.
Proposals for `paper` draw on `rules`, which was tuned on part of the labels, so the rest is also shown apart.
"""

import pickle
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from annotation.stats.resampling import Estimate, Resamples, estimate, ratio
from benchmarks import indirect
from benchmarks.figures import Figure
from benchmarks.knowledge_corpus import evaluated, mining_corpus
from benchmarks.labelled import parts
from scoring.induction.comparing import Folds, clause_accuracy
from scoring.induction.entries import WEIGHTINGS, Entry
from scoring.induction.labels import UNKNOWN, gold_labels, labels_of
from scoring.induction.lexicon import RELATED, Induction
from scoring.induction.proposal import Proposal
from scoring.induction.proposing import Proposer
from scoring.induction.thesaurus import sense_averages
from scoring.induction.voting import clause_votes, weights_of
from scoring.learners.validation import folds
from scoring.parsed import Parsed
from scoring.rules.recipes import Base, Recipe
from scoring.rules.word_lists import Synset, read_word_list
from tests.site import new_site

TOP = 100
LIFTS: dict[Base, int] = {"paper": 4, "rules": 0}  # points
TIMED_REVIEWS, SECONDS = 10_000, 60

Answers = list[list[str | None]]


def run(data: Path | None) -> Iterator[Figure]:
    if data is None:
        raise SystemExit("Give --data a folder that holds reviews/, clauses/dev.jsonl and knowledge/.")
    mined, gold = mining_corpus(data), evaluated(data)
    synsets = read_word_list((data / "knowledge" / "sentiwordnet.txt.gz").read_bytes()).synsets
    indirect.read_labels(data, mined)  # a study does this once, when they are loaded
    for base in LIFTS:
        yield from _mining(data, base, mined, gold, synsets)
    yield from _from_gold(gold, synsets)
    yield from indirect.figures(data, mined, gold)
    yield from _patients(mined)


def _patients(reviews: list[Parsed]) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as home, new_site(Path(home)) as site:
        site.run("migrate")
        (pickled := Path(home, "reviews")).write_bytes(pickle.dumps(reviews))
        command = f"from benchmarks.knowledge_study import *; fill({str(pickled)!r}); patients(); patients()"
        printed = site.run("shell", "--no-imports", "--command", command).stdout
    for which, seconds in zip(("first reading", "update"), printed.split(), strict=True):
        yield Figure(
            f"What patients say, {TIMED_REVIEWS:,} prepared reviews: {which}",
            float(seconds) * TIMED_REVIEWS / len(reviews),
            "s",
            note=f"one core, as a study's job, scaled from {len(reviews):,}",
        )


def _mining(
    data: Path, base: Base, mined: list[Parsed], gold: list[Parsed], synsets: list[Synset]
) -> Iterator[Figure]:
    """All that the two jobs work out."""
    start, recipe = time.process_time(), Recipe(base)
    induction = Induction(mined, recipe, synsets)
    lexicon = induction.lexicon()
    proposals = list(Proposer(induction, lexicon, recipe).propose())[:TOP]
    standings = Folds(induction, "both").standings()
    halfway = time.process_time()
    facts = indirect.proposals(data, mined, base)[:TOP]
    words, whole = halfway - start, time.process_time() - start
    yield Figure(
        f"Mining {TIMED_REVIEWS:,} prepared reviews, for {base}",
        whole * TIMED_REVIEWS / len(mined),
        "s",
        at_most=SECONDS,
        note=f"one core, scaled from {len(mined):,}: words {words:.0f} s, facts {whole - words:.0f} s",
    )

    unseen = {review.text for review in parts(data / "clauses" / "dev.jsonl")["held out"]}
    held_out = [review for review in gold if review.tree.text in unseen]
    for part, reviews in (("all", gold), ("held out", held_out)):
        yield _lift(f"Top {TOP} proposals, {base}, {part}", base, proposals, reviews, LIFTS[base])
    yield _lift(f"  with the top {TOP} from drug facts too, all", base, proposals + facts, gold)
    if base == "paper":
        alone = list(Proposer(induction, lexicon, recipe).propose("ratings"))[:TOP]
        yield _lift("  from star ratings and the thesaurus alone, all", base, alone, gold)
        yield from _steps(induction, lexicon, synsets, gold)
        for each in standings:
            yield _figure(f"Vote-switch, whole reviews: {each.title}", each.reviews, "against stars, 5 folds")
        sides = np.bincount(induction.stars[induction.stars != UNKNOWN])
        yield Figure("  always the commoner side", sides.max() / sides.sum())


def _steps(
    induction: Induction, lexicon: list[Entry], synsets: list[Synset], gold: list[Parsed]
) -> Iterator[Figure]:
    """Vote-switch on clauses, as each of the paper's steps is added."""
    seeds, pairs = weights_of(induction.seeds), induction.candidates
    lexicons = {
        "sense-averaged SentiWordNet": {
            word: score for word, score in sense_averages(synsets).items() if score
        },
        "seeds": seeds,
        "seeds and all synonyms": {entry.term: entry.prior or seed.weight() for seed, entry, _ in pairs}
        | seeds,
        f"seeds and synonyms above {RELATED}": weights_of(induction.grown.values()),
        "those, rescored": weights_of(lexicon),
    }
    for title, weights in lexicons.items():
        accuracy = clause_accuracy(gold, [clause_votes(review, weights, priors=()) for review in gold])
        yield _figure(f"Vote-switch: {title}", accuracy, f"{len(weights):,} terms")
    votes = []
    for name, title in WEIGHTINGS.items():
        weights = weights_of(lexicon, name)
        answers = [clause_votes(review, weights) for review in gold]
        yield _figure(f"  and rare words' priors: {title}", clause_accuracy(gold, answers), "as shipped")
        votes.append([vote for review in answers for vote in review])
    differing = [len(set(each)) > 1 for each in zip(*votes, strict=True)]
    yield Figure("  clauses on which the weightings differ", sum(differing), note=f"of {len(differing):,}")
    medical = sum(bool(entry.concept) for entry in lexicon)
    yield Figure("Terms tagged with a medical concept", medical, note=f"of {len(lexicon):,}")


def _from_gold(gold: list[Parsed], synsets: list[Synset]) -> Iterator[Figure]:
    """Each fold is scored with what was mined from the others."""
    for each in Folds(Induction(gold, Recipe("paper"), synsets), "gold").standings():
        yield _figure(f"Vote-switch from gold: {each.title}", each.clauses, "5 folds")
    for base in LIFTS:
        recipe, held, answers = Recipe(base), list[Parsed](), Answers()
        for fold in folds(gold):
            induction = Induction([gold[place] for place in fold.learn], recipe)
            proposals = list(Proposer(induction, induction.lexicon("gold"), recipe).propose("gold"))[:TOP]
            held += [gold[place] for place in fold.held]
            answers += _answers(base, proposals, held[len(answers) :])
        yield _change(
            f"Top {TOP} proposals from gold, {base}", held, _answers(base, [], held), answers, "5 folds"
        )


def _lift(
    name: str, base: Base, proposals: list[Proposal], reviews: list[Parsed], target: int | None = None
) -> Figure:
    before, after = _answers(base, [], reviews), _answers(base, proposals, reviews)
    return _change(name, reviews, before, after, f"{len(proposals)} proposals", target)


def _answers(base: Base, proposals: Sequence[Proposal], reviews: Sequence[Parsed]) -> Answers:
    score = Recipe(base).adding(edit for each in reversed(proposals) for edit in each.edits).scorer().score
    return [
        [
            each.polarity
            for each in score(review.tree, review.spans, drug=review.drug, condition=review.condition)
        ]
        for review in reviews
    ]


def _change(
    name: str, reviews: list[Parsed], before: Answers, after: Answers, note: str, target: int | None = None
) -> Figure:
    """In points of accuracy, with a paired interval."""
    gold = gold_labels(reviews)
    was, now = (labels_of(answer for review in each for answer in review) == gold for each in (before, after))
    review_of = np.repeat(np.arange(len(reviews)), [len(review.clauses) for review in reviews])
    resamples = Resamples(len(reviews))
    gained = resamples.total(review_of, now.astype(int) - was)
    change = estimate(100 * ratio(gained, resamples.total(review_of)), len(gold))
    counts = f"fixes {(now & ~was).sum()}, breaks {(was & ~now).sum()}"
    return _figure(name, change, f"{was.mean():.3f} to {now.mean():.3f}, {counts}, {note}", "points", target)


def _figure(name: str, figure: Estimate, note: str, unit: str = "", target: int | None = None) -> Figure:
    interval = f"95% interval {figure.low:.3g} to {figure.high:.3g}, n = {figure.n:,}"
    return Figure(name, figure.value or 0.0, unit, at_least=target, note=f"{interval}; {note}")
