"""Import a model from its subject's module. Importing them all here lets Django find them."""

from scoring.models import disagreements, evaluation, facts, learning, parses, patients, proposals, rule_sets

__all__ = ["disagreements", "evaluation", "facts", "learning", "parses", "patients", "proposals", "rule_sets"]
