from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from rules.text import folded, tidy
from tables.accounts.models import User

TAKEN = "Someone has that username. Choose another."


class SignUpForm(forms.Form):
    username = forms.CharField(max_length=60, error_messages={"required": "Choose a username."})
    password = forms.CharField(max_length=1000, strip=False, error_messages={"required": "Choose a password."})

    def clean_username(self) -> str:
        username = folded(tidy(self.cleaned_data["username"]))
        if not 0 < len(username) <= 150:
            raise forms.ValidationError("Choose a username of up to 60 letters.")
        if User.objects.filter(username=username).exists():
            raise forms.ValidationError(TAKEN)
        return username

    def clean(self) -> dict[str, Any]:
        if "password" in self.cleaned_data:
            validate_password(self.cleaned_data["password"], User(username=self.cleaned_data.get("username", "")))
        return self.cleaned_data
