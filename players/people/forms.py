from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.db import transaction

from players import time_zones
from players.activity.log import record
from players.activity.models import Kind
from players.models import Exposure, Invitation, Sensitivity, Token, User
from players.permissions import may_administer

_PASSWORD_RULE = "At least 8 characters, and not a common password."


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match an active account.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs["autofocus"] = not settings.MOOT_OIDC


class PasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = _PASSWORD_RULE
        self.fields["new_password2"].help_text = ""
        self.fields["new_password2"].label = "New password again"

    def save(self, commit: bool = True) -> Any:
        """Writes only the password. Hashing is slow, so the rest of the row may be out of date."""
        user = super().save(commit=False)
        with transaction.atomic():
            if User.objects.filter(pk=user.pk, is_active=True).update(password=user.password):
                record(Kind.PASSWORD_CHANGED, about=user.pk)
        return user


class JoinForm(forms.Form):
    """Accepts an invitation. The name is fixed when the link is for an existing user."""

    username = forms.CharField(
        label="Name",
        help_text="Letters, digits and @ . + - _ only.",
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        strip=False,
        help_text=_PASSWORD_RULE,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )
    password_again = forms.CharField(
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    def __init__(self, data: Any, *, invitation: Invitation) -> None:
        super().__init__(data)
        self.user = invitation.user
        name = self.fields["username"]
        if self.user:
            name.initial, name.disabled, name.help_text = self.user.username, True, ""
        self.fields["password" if self.user else "username"].widget.attrs["autofocus"] = True

    def clean_username(self) -> str:
        name: str = User.normalize_username(self.cleaned_data["username"])
        if not self.user:
            try:
                User(username=name).full_clean(exclude=["password"])
            except forms.ValidationError as error:
                raise forms.ValidationError(error.messages) from error
        return name

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        user = User(username=self.cleaned_data.get("username", ""))
        password_validation.validate_password(password, user)
        return password

    def clean_password_again(self) -> str:
        again: str = self.cleaned_data["password_again"]
        if again != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")
        return again


class ZoneField(forms.CharField):
    """A list to choose from. It is not a ChoiceField, whose refusal would suggest no name."""

    default_validators = [time_zones.check]

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Select(choices=_zones), **options)  # type: ignore[arg-type]


def _zones() -> list[tuple[str, str]]:
    named = [(name, name.replace("_", " ")) for name in time_zones.names()]
    return [("", f"As the site ({settings.TIME_ZONE})"), *named]


class UserForm(forms.ModelForm[User]):
    """What an admin may change, in the admin or by REST."""

    time_zone = ZoneField()

    class Meta:
        model = User
        fields = ["role", "is_active", "email", "time_zone"]

    def clean(self) -> None:
        super().clean()
        stays = may_administer(User(**self.cleaned_data))
        others = User.objects.filter(may_administer.holders()).exclude(pk=self.instance.pk)
        is_leaving = may_administer(self.instance) and not stays and "role" not in self.errors
        if is_leaving and not others.exists():
            raise forms.ValidationError("This is the only admin. Make someone else an admin first.")


class PreferencesForm(forms.Form):
    time_zone = ZoneField(help_text="Times and due dates are shown, and typed, in this zone.")
    blur_images = forms.NullBooleanField(label="Blur")
    grey_images = forms.NullBooleanField(label="Greyscale")
    break_minutes = forms.IntegerField(
        label="Minutes at the desk before a reminder",
        required=False,
        min_value=1,
        max_value=480,
        help_text="Leave it empty for no reminder. None comes in an exam or a timed run.",
    )
    shortcuts = forms.BooleanField(label="Use single-key shortcuts at the desk", required=False)

    def __init__(self, data: Any, *, user: User) -> None:
        stored = {name: getattr(user, name) for name in self.base_fields}
        super().__init__(data, initial=stored | user.exposure)
        self.user = user
        for name, on in user.team_image_filters.items():
            choices = [("", f"As my team ({'on' if on else 'off'})"), (True, "On"), (False, "Off")]
            self.fields[f"{name}_images"].widget = forms.RadioSelect(choices=choices)
        for name, label in Sensitivity.choices:
            self.fields[name] = forms.ChoiceField(
                label=label,
                choices=Exposure.choices,
                initial=Exposure.COVER,
                widget=forms.RadioSelect,
            )

    def categories(self) -> list[forms.BoundField]:
        return [self[name] for name in Sensitivity.values]

    def save(self) -> None:
        self.user.exposure = {name: self.cleaned_data[name] for name in Sensitivity.values}
        for name in self.base_fields:
            setattr(self.user, name, self.cleaned_data[name])
        self.user.save(update_fields=["exposure", *self.base_fields])


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Tokens with one name play as one agent.")
    scope = forms.ChoiceField(
        choices=Token.Scope.choices,
        initial=Token.Scope.PLAY,
        widget=forms.RadioSelect,
        help_text="A play token can only play. A full one has all the rights of your role.",
    )
