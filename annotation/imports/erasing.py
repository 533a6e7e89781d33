"""What imports must forget when a review is erased."""

from typing import Any

from django.dispatch import receiver

from annotation import identity
from annotation.chunks import chunks
from annotation.files.cleaning import clean
from annotation.imports import uploads
from annotation.models import SkippedRow, Study
from annotation.models.imports import Portion, Upload
from annotation.signals import reviews_erased

DISTINCTIVE = 20  # letters: a shorter text may be in another review by chance


@receiver(reviews_erased)
def forget(study: Study, review_ids: list[int], **_: Any) -> None:
    reviews = dict(study.reviews.filter(pk__in=review_ids).values_list("key", "text"))
    skipped = SkippedRow.objects.filter(of__study=study)
    skipped.filter(review_key__in=reviews).delete()

    # A row that was skipped for having no text may have had it in the wrong column.
    texts = {identity.letters_of(text.casefold()) for text in reviews.values()} - {""}
    keys = {identity.text_key(text) for text in reviews.values()}

    def holds_it(cell: str) -> bool:
        cell = clean(cell)
        letters = identity.letters_of(cell.casefold())
        return identity.text_key(cell) in keys or any(
            len(text) > DISTINCTIVE and text in letters for text in texts
        )

    rows = skipped.filter(review_key="").values_list("pk", "cells")
    for chunk in chunks([pk for pk, cells in rows.iterator() if any(holds_it(cell) for _, cell in cells)]):
        skipped.filter(pk__in=chunk).delete()
    # A running import will skip the text when it comes to it. Any other waiting file may hold it too.
    uploads.discard_idle(Upload.objects.filter(by__study=study), Portion.objects.filter(of__study=study))
