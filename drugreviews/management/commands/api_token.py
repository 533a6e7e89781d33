import sys
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from annotation.errors import Refusal
from annotation.management.base import DatabaseCommand
from annotation.studies.actions import operator_in
from drugreviews.accounts.first import first_account_token
from drugreviews.api.tokens import issue


class Command(DatabaseCommand):
    help = "Prints a new token with which a script can act as someone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USERNAME")
        parser.add_argument("--name", default="Made by a command", help="what the token is for")
        parser.add_argument(
            "--new-account",
            action="store_true",
            help="make the account too; a site's first is its administrator",
        )

    @transaction.atomic
    def handle(self, *, username: str, name: str, new_account: bool, **options: Any) -> None:
        user = User.objects.filter(username__iexact=username).first()
        if user and new_account:
            raise Refusal(f"Someone is already called “{user.username}”. Leave out --new-account.")
        if not user and not new_account:
            raise Refusal(f"Nobody here is called “{username}”. Add --new-account to make the account.")
        user = user or _new_account(username)
        secret = issue(user, name)
        for member in user.memberships.filter(active=True):
            operator_in(member.study).log("made an API token", member=member.pk)
        print(secret)
        print(f"This token acts as {user.username}, and is shown only now.", file=sys.stderr)


def _new_account(username: str) -> User:
    """It has no password until `reset_password` gives it one."""
    user = User(username=username, is_superuser=first_account_token() is not None)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as fault:
        raise Refusal(" ".join(fault.messages)) from None
    user.save()
    return user
