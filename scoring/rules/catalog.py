"""Every rule. Among rules of one kind, an earlier one is tried first."""

from scoring.rules.beyond import changes, context, modality, structure
from scoring.rules.paper import general, special, terms
from scoring.rules.rule import Rule

_ORDER: tuple[Rule, ...] = (
    # Terms
    context.misspellings,
    terms.multiword_terms,
    terms.disorder_terms,
    # Words
    terms.phrasal_verb,
    general.negation_terms,
    structure.negation_scope,
    structure.run_ons,
    modality.supposing,
    changes.symptom_pronoun,
    special.contradicting_connector,
    special.cause_disorder,
    # Links: what reverses or suspends a value, then special rules, then general ones
    structure.negated_facts,
    general.negation,
    structure.without,
    modality.modality,
    modality.hopes,
    modality.infinitive,
    modality.purpose,
    changes.ability,
    changes.relief,
    changes.up_and_down,
    special.decrease_disorder,
    general.polarity_shifter,
    special.positive_valence,
    special.negative_valence,
    structure.degree_of_fact,
    special.intensify,
    special.mitigate,
    special.maximize,
    special.minimize,
    special.preposition_disorder,
    special.disorder_medication,
    structure.contrast,
    structure.side_by_side,
    structure.verdict_on_disorder,
    structure.main_statement,
    structure.light_words,
    general.adjectival_phrase,
    general.verb_phrase,
    general.noun_phrase,
    general.conjunct,
    general.predicate,
    general.clausal_complement,
    general.clause,
    general.clause_connector,
    general.default,
    # Clauses
    special.question,
    modality.plain_facts,
    context.bodily_report,
    context.neighbours,
)
RULES = {rule.name: rule for rule in _ORDER}
