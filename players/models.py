import re
import secrets
import unicodedata
from functools import cached_property
from typing import Any, ClassVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from moot.lib.jobs.lease import Leased
from moot.lib.writes.staging import Published
from players import permissions
from players.activity.accounts import recording_changes
from players.activity.log import record
from players.activity.models import Kind
from players.language_models import hosts
from players.mail.content import Content
from players.permissions import Role


class Sensitivity(models.TextChoices):
    """What a reader would be exposed to, whatever the verdict on it."""

    HATE = "hate", "Hateful language"
    HARASSMENT = "harassment", "Personal abuse"
    VIOLENCE = "violence", "Violence and threats"
    GRAPHIC = "graphic", "Injury and death"
    SELF_HARM = "self_harm", "Self-harm"
    SEXUAL = "sexual", "Sexual content"


class Exposure(models.TextChoices):
    SHOW = "show", "Show"
    COVER = "cover", "Cover"
    LEAVE_OUT = "leave_out", "Leave out"


class UserQuerySet(models.QuerySet["User"]):
    def update(self, **fields: Any) -> int:
        with recording_changes(self, fields):
            return super().update(**fields)


class UserManager(BaseUserManager["User"]):
    def get_queryset(self) -> UserQuerySet:
        return UserQuerySet(self.model)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username or ""))

    @transaction.atomic
    def create_user(
        self, username: str, password: str | None = None, *, role: str = Role.MODERATOR
    ) -> "User":
        user = User(username=User.normalize_username(username), role=role)
        user.set_password(password)
        user.full_clean()
        user.save()
        Player.objects.create(kind=Player.Kind.HUMAN, name=user.username, user=user)
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        return self.create_user(username, password, role=Role.ADMIN)


class User(AbstractBaseUser):
    """Someone who signs in. What they may do follows from the role alone."""

    username = models.CharField(
        "name",
        max_length=150,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": "That name is taken."},
    )
    role = models.CharField(
        max_length=16,
        choices=Role,
        default=Role.MODERATOR,
        help_text="Everyone plays. A curator also edits the library, a researcher also runs "
        "models, and an admin does everything.",
    )
    is_active = models.BooleanField(
        "active",
        default=True,
        help_text="Untick to stop sign-in, and end their sessions and tokens for good. Their "
        "decisions are kept.",
    )
    email = models.EmailField(blank=True, db_default="")
    time_zone = models.CharField(max_length=64, blank=True, db_default="")  # Empty for the site's.
    # Who they are to the provider of single sign-on.
    oidc_issuer = models.CharField(
        max_length=500, blank=True, default="", db_default="", editable=False
    )
    oidc_subject = models.CharField(
        max_length=255, blank=True, default="", db_default="", editable=False
    )
    joined_at = models.DateTimeField("joined", default=timezone.now)
    shortcuts = models.BooleanField("single-key shortcuts", default=True)
    # Sensitivity to Exposure. A category that is not listed is covered.
    exposure = models.JSONField(default=dict, blank=True)
    # How images are shown until revealed. Null follows the person's teams.
    blur_images = models.BooleanField(null=True, blank=True)
    grey_images = models.BooleanField(null=True, blank=True)
    break_minutes = models.PositiveSmallIntegerField(null=True, blank=True)  # Between reminders.

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["oidc_issuer", "oidc_subject"],
                condition=~models.Q(oidc_subject=""),
                name="one_user_for_a_subject",
            )
        ]

    @transaction.atomic
    def save(self, **options: Any) -> None:
        is_new = self.pk is None
        with recording_changes(User.objects.filter(pk=self.pk), options.get("update_fields")):
            super().save(**options)
        if is_new:
            record(Kind.ACCOUNT_MADE, about=self.pk, role=self.role)

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return unicodedata.normalize("NFKC", username).strip().lower()

    @property
    def may(self) -> dict[str, bool]:
        """For templates: `user.may.lead` is `permissions.may_lead(user)`."""
        return {action: allows(self) for action, allows in permissions.BY_ACTION.items()}

    @property
    def is_staff(self) -> bool:
        return permissions.may_use_admin(self)

    @property
    def zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.time_zone) if self.time_zone else timezone.get_default_timezone()
        except ZoneInfoNotFoundError:  # A backup can come from a machine with newer names.
            return timezone.get_default_timezone()

    @property
    def left_out(self) -> list[str]:
        return [name for name, choice in self.exposure.items() if choice == Exposure.LEAVE_OUT]

    @cached_property
    def team_image_filters(self) -> dict[str, bool]:
        """Each is on if any of their teams has it on."""
        teams = list(self.teams.all()) or [Team()]
        return {
            "blur": any(team.blur_images for team in teams),
            "grey": any(team.grey_images for team in teams),
        }

    @property
    def image_filters(self) -> dict[str, bool]:
        own = {"blur": self.blur_images, "grey": self.grey_images}
        return {
            name: self.team_image_filters[name] if on is None else on for name, on in own.items()
        }

    def has_module_perms(self, app_label: str) -> bool:
        return permissions.may_administer_app(self, app_label)

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.has_module_perms(perm.partition(".")[0])


class Team(models.Model):
    name = models.CharField(max_length=100, unique=True)
    members = models.ManyToManyField(User, related_name="teams", blank=True)
    blur_images = models.BooleanField("blur images by default", default=True)
    grey_images = models.BooleanField("show images in greyscale by default", default=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("team", args=[self.pk])


def new_pseudonym() -> str:
    return f"person-{secrets.token_hex(6)}"


class Player(models.Model):
    """Who decides: a person with an account, an imported rater or an agent."""

    class Kind(models.TextChoices):
        HUMAN = "human"
        AGENT = "agent"

    class Source(models.TextChoices):
        """Where its decisions come from. From MODEL on, each has a `Spec` in `players.agents`."""

        ACCOUNT = "account"
        IMPORT = "import"  # A rater in an imported file, who may be a person or an agent.
        MODEL = "model"
        BASELINE = "baseline"
        DETECTOR = "detector"
        TOKEN = "token"
        ANONYMOUS = "anonymous"

    kind = models.CharField(max_length=8, choices=Kind)
    source = models.CharField(max_length=16, choices=Source, default=Source.ACCOUNT)
    name = models.CharField(max_length=200)
    user = models.OneToOneField(User, models.SET_NULL, null=True, blank=True, related_name="player")
    # Links an imported rater to the one player who stands for that person: a user's if they have
    # an account, or else another rater. That player is itself linked to nobody.
    same_as = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    # What makes an agent this one and not another, such as its model, prompt and sampling settings.
    identity = models.JSONField(default=dict, blank=True)
    fingerprint = models.CharField(max_length=64, unique=True, null=True, editable=False)  # noqa: DJ001
    # Random, so that it cannot be worked out from a name, and stored, so that it never changes.
    pseudonym = models.CharField(max_length=32, default=new_pseudonym, editable=False)

    objects = Published["Player"]()

    def __str__(self) -> str:
        return self.name

    @property
    def person_id(self) -> int:
        return self.same_as_id or self.pk

    @property
    def public_name(self) -> str:
        """One that names no person. A token's agent is named after the token's owner."""
        if self.kind == Player.Kind.HUMAN:
            return self.pseudonym
        if self.source == Player.Source.TOKEN:
            return self.pseudonym.replace("person", "agent")
        return self.name


class Token(models.Model):
    """Only a hash of its secret is stored."""

    class Scope(models.TextChoices):
        PLAY = "play"
        FULL = "full"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    scope = models.CharField(max_length=8, choices=Scope, default=Scope.PLAY)
    secret_hash = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("created", default=timezone.now)
    revoked_at = models.DateTimeField("revoked", null=True, blank=True)

    def __str__(self) -> str:
        return self.name


def _check_base_url(url: str) -> None:
    try:
        _ = urlsplit(url).port  # Raises for a bad port, or bad brackets.
    except ValueError:
        url = ""
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~%:-]*)?", url, re.ASCII):
        raise ValidationError(
            "Give an http or https address with no password or query, such as "
            "https://api.example.com/v1. A key belongs in the environment."
        )


def _price(of: str) -> Any:
    checks = [MinValueValidator(0), MaxValueValidator(10**6)]
    return models.FloatField(f"dollars {of}", null=True, blank=True, validators=checks)


class Endpoint(models.Model):
    """A model's server. Its key stays in the environment of the server and workers."""

    name = models.CharField(max_length=100, unique=True)
    base_url = models.CharField("base URL", max_length=500, validators=[_check_base_url])
    key_variable = models.CharField(
        max_length=100,
        blank=True,
        # Any other name could send one of the server's own secrets to the endpoint.
        validators=[
            RegexValidator(
                r"\A(HF_TOKEN|OPENAI_API_KEY|MOOT_KEY_[A-Z0-9_]+)\Z",
                "Give the name of a variable, not the key: HF_TOKEN, OPENAI_API_KEY or MOOT_KEY_….",
            )
        ],
        help_text="The environment variable that holds the key: HF_TOKEN, OPENAI_API_KEY or one "
        "that starts with MOOT_KEY_. Empty if the server needs no key.",
    )
    input_price = _price("for a million input tokens")
    output_price = _price("for a million output tokens")
    call_price = _price("for a thousand calls")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        try:
            _check_base_url(self.base_url)
        except ValidationError:
            return  # Its own field reports that.
        variable = self.key_variable
        if variable in hosts.PROVIDER_KEYS and not hosts.may_send(variable, self.base_url):
            advice = "Put this endpoint's key in a variable that starts with MOOT_KEY_."
            raise ValidationError({"key_variable": f"{hosts.why_not_sent(variable)} {advice}"})


class Invitation(models.Model):
    """A one-time link. Only a hash of its secret is stored."""

    class Purpose(models.TextChoices):
        JOIN = "join", "Join the team"
        FIRST_ADMIN = "first_admin", "Create the first admin"
        PASSWORD = "password", "Set a password"

    secret_hash = models.CharField(max_length=64, unique=True, editable=False)
    purpose = models.CharField(max_length=16, choices=Purpose, default=Purpose.JOIN)
    role = models.CharField(max_length=16, choices=Role, default=Role.MODERATOR)
    note = models.CharField("for", max_length=200, blank=True, help_text="A reminder for you.")
    email = models.EmailField(blank=True, db_default="")
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    team = models.ForeignKey(Team, models.SET_NULL, null=True, blank=True, related_name="+")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    expires_at = models.DateTimeField("expires")
    used_at = models.DateTimeField("used", null=True, blank=True)

    def __str__(self) -> str:
        return f"Invitation for {self.note or self.user or 'a new ' + self.role}"


class Mail(Leased):
    """A message that has yet to reach the mail server. Sending it deletes the row."""

    address = models.EmailField()
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    invitation = models.ForeignKey(Invitation, models.CASCADE, null=True, related_name="+")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    encrypted = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    failures = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    retry_at = models.DateTimeField(null=True)  # Null before the first try, and after the last.

    def __str__(self) -> str:
        return f"Mail {self.pk}"

    @cached_property
    def content(self) -> Content | None:
        return Content.decrypted(self.encrypted)
