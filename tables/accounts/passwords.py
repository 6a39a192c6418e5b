"""A password validator for the upper limit that Django's own lack."""

from django.core.exceptions import ValidationError

LONGEST = 1_000


class MaximumLengthValidator:
    def validate(self, password: str, user: object = None) -> None:
        if len(password) > LONGEST:
            raise ValidationError(self.get_help_text(), "password_too_long")

    def get_help_text(self) -> str:
        return f"A password can be up to {LONGEST:,} characters long."
