"""What changed. Each is sent inside the changing transaction, with `study`."""

from django.dispatch import Signal

reviews_added = Signal()
gold_changed = Signal()  # also with `review_ids`
scheme_changed = Signal()
reviews_erased = Signal()  # also with `review_ids`, while the reviews still have their text
