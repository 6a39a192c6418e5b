from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS

from rules.refusal import Refusal
from rules.registry import GAMES
from rules.text import NAME_LIMIT, one_line, tidy
from tables.limits.quotas import TooMany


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


class RenameForm(forms.Form):
    name = NameField(error_messages={"required": "A campaign needs a name."})


class JoinForm(forms.Form):
    name = NameField()
    watch = forms.BooleanField(required=False)
    form_id = forms.RegexField(r"\A[0-9a-f]{32}\Z", error_messages={"invalid": "Reload the page and try again."})


@contextmanager
def explaining(form: forms.BaseForm) -> Iterator[None]:
    """A refusal becomes one of the form's problems."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, forms.ValidationError(str(refusal), "quota" if isinstance(refusal, TooMany) else None))


def status(form: forms.BaseForm) -> int:
    return 429 if form.has_error(NON_FIELD_ERRORS, "quota") else 200


def problems(form: forms.BaseForm) -> list[str]:
    return [str(problem) for field in form.errors.values() for problem in field]
