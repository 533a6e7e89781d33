"""What changed. Each is sent inside the changing transaction, with `study`."""

from django.dispatch import Signal

rules_published = Signal()
