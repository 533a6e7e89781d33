"""The one way round the foreign keys that protect people's work."""

from collections.abc import Iterable

from django.db import models
from django.db.models.deletion import get_candidate_relations_to_delete

from annotation.chunks import chunks


def purge(model: type[models.Model], ids: Iterable[object]) -> None:
    """Deletes these rows and all that refer to them, in any table. Call it in a transaction.

    Foreign keys are checked at commit, so rows can go before those that refer to them. That also ends
    the circle between a review and its gold.
    """
    for chunk in chunks(ids):
        rows = model._base_manager.filter(pk__in=chunk)
        rows._raw_delete(rows.db)
        for relation in get_candidate_relations_to_delete(model._meta):
            assert isinstance(relation, models.ForeignObjectRel)
            other = relation.field.model
            referring = other._base_manager.filter(**{f"{relation.field.attname}__in": chunk})
            purge(other, list(referring.values_list("pk", flat=True)))
