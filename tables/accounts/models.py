from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from rules.core.text import folded


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=folded(username or ""))


class User(AbstractBaseUser):
    """One browser's guest, until they choose a username and password."""

    username = models.CharField(max_length=150, unique=True)
    name = models.TextField(default="")  # as last typed, to fill in at the next table
    may_start_tables = models.BooleanField(default=False)
    sign_outs = models.IntegerField(default=0, db_default=0)  # times that they have signed out their other devices

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    @property
    def is_guest(self) -> bool:
        return not self.has_usable_password()

    def get_session_auth_hash(self) -> str:
        """Django ends every session that was signed in under another value."""
        return super().get_session_auth_hash() + (f".{self.sign_outs}" if self.sign_outs else "")


class Receipt(models.Model):
    """The answer to a form, stored so that a repeat can be given it. See `receipts`."""

    form = models.CharField(max_length=64)  # a keyed hash of which rendered form it was
    content = models.CharField(max_length=64)  # and one of what it held
    at = models.DateTimeField(auto_now=True, db_index=True)
    location = models.TextField(default="")  # of the redirect; empty until the view has finished
    notices = models.JSONField(default=list)
    session = models.CharField(max_length=40, default="")  # if the form began one

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["form", "content"], name="one_receipt_a_request"),
            models.UniqueConstraint(fields=["form"], condition=models.Q(location=""), name="one_request_at_a_time"),
        ]

    def __str__(self) -> str:
        return f"receipt {self.pk}"
