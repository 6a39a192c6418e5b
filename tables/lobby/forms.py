from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from rules.core.text import NAME_LIMIT, folded, one_line, tidy
from rules.registry import GAMES
from tables.accounts.models import User
from tables.limits import quotas
from tables.pages import explaining

TAKEN = "Someone has that username. Choose another."


class SignUpForm(forms.Form):
    username = forms.CharField(max_length=60, error_messages={"required": "Choose a username."})
    password = forms.CharField(
        strip=False, validators=[validate_password], error_messages={"required": "Choose a password."}
    )

    def clean_username(self) -> str:
        username = folded(tidy(self.cleaned_data["username"]))
        if not 0 < len(username) <= 150:
            raise forms.ValidationError("Choose a username of up to 60 letters.")
        if User.objects.filter(username=username).exists():
            raise forms.ValidationError(TAKEN)
        return username


class SignInForm(AuthenticationForm):
    request: HttpRequest

    def clean(self) -> dict[str, Any]:
        if "username" in self.cleaned_data and "password" in self.cleaned_data:
            with explaining(self):
                quotas.password_tried(self.request, self.cleaned_data["username"])
                super().clean()
                quotas.password_was_right(self.request, self.cleaned_data["username"])
        return self.cleaned_data


class NewPasswordForm(PasswordChangeForm):
    """Counts wrong old passwords as signing in does, since they could be guessed here too."""

    def __init__(self, request: HttpRequest, user: User, data: Any) -> None:
        super().__init__(user, data)
        self.request = request

    def clean_old_password(self) -> str:
        with explaining(self):
            quotas.password_tried(self.request, self.user.get_username())
            super().clean_old_password()
            quotas.password_was_right(self.request, self.user.get_username())
        return ""


class NameField(forms.CharField):
    default_error_messages = {
        "required": "Type a name, so that the table knows who you are.",
        "max_length": f"A name can be up to {NAME_LIMIT} characters long.",
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=NAME_LIMIT, **options)

    def to_python(self, value: Any) -> str:
        return one_line(tidy(value or ""))


class StartForm(forms.Form):
    game = forms.ChoiceField(
        choices=lambda: [(slug, game.title) for slug, game in GAMES.items()],
        error_messages=dict.fromkeys(("required", "invalid_choice"), "Choose a game."),
    )
    name = NameField()
    starter = forms.BooleanField(required=False)


class RenameForm(forms.Form):
    name = NameField(error_messages={"required": "A campaign needs a name."})


class JoinForm(forms.Form):
    name = NameField()
    watch = forms.BooleanField(required=False)
