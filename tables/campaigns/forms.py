from typing import Any

from django import forms

from rules.engine.text import NAME_LIMIT, one_line, tidy
from rules.registry import GAMES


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
