"""Asking for mining."""

from django.dispatch import Signal

mining_wanted = Signal()  # sent inside a transaction, with `study`; each miner queues its job
