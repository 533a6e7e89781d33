"""Which workers are alive."""

import os
import socket
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotation.models.jobs import Worker

BEAT_SECONDS = 5
SILENCE = timedelta(seconds=20)


def this_machine() -> str:
    return f"{socket.gethostname()}:"


def this_process() -> str:
    return f"{this_machine()}{os.getpid()}"


def beat() -> None:
    Worker(name=this_process(), seen_at=timezone.now()).save()


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - SILENCE)


def forget_dead() -> None:
    Worker.objects.exclude(pk__in=alive()).delete()
