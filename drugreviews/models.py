from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver


class Token(models.Model):
    """Lets a script act as its user. Only a hash of the secret is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=80)
    secret_hash = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # tells its owner which secret this is
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_on = models.DateField(null=True)


@receiver(post_save, sender=settings.AUTH_USER_MODEL)
def revoke_with_the_old_password(instance: Any, **_: Any) -> None:
    """Whoever knew the old password could have made a token. Django sets `_password` only for a new one."""
    if instance._password is not None:
        instance.tokens.all().delete()
