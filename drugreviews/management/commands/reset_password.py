import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User

from annotation.errors import Refusal
from annotation.management.base import DatabaseCommand
from annotation.members.resets import reset_path
from annotation.studies.actions import operator_in


class Command(DatabaseCommand):
    help = "Prints a link at which someone can choose a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USERNAME")

    def handle(self, *args: Any, **options: Any) -> None:
        if (user := User.objects.filter(username__iexact=options["username"]).first()) is None:
            raise Refusal(f"Nobody here is called “{options['username']}”.")
        for member in user.memberships.filter(active=True):
            operator_in(member.study).log("made a password reset link", member=member.pk)
        print(settings.PUBLIC_URL + reset_path(user))
        where = "" if settings.PUBLIC_URL else " Put the site's address in front of it."
        print(f"This link works once, for a day.{where}", file=sys.stderr)
