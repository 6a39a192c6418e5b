from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from rules.engine.text import folded


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=folded(username or ""))


class User(AbstractBaseUser):
    """One browser's guest, until they choose a username and password."""

    username = models.CharField(max_length=150, unique=True)
    name = models.TextField(default="")  # as last typed, to fill in at the next table
    may_start_tables = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    @property
    def is_guest(self) -> bool:
        return not self.has_usable_password()
