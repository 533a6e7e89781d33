"""The link that makes the first account, and works only while there is none."""

from django.contrib.auth.models import User
from django.utils.crypto import salted_hmac


def first_account_token() -> str | None:
    if User.objects.filter(is_superuser=True).exists():
        return None
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]
