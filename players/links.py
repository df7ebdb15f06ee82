"""Which players are one person. `training.raters` makes and removes the links."""

from django.db.models import BigIntegerField, F, Q, QuerySet
from django.db.models.functions import Coalesce

from players.models import Player, User


def players_of(who: User | Player) -> QuerySet[Player]:
    """Every player of one person, from their account or from any one of those players."""
    person = (who.player if isinstance(who, User) else who).person_id
    return Player.objects.filter(Q(pk=person) | Q(same_as=person))


def person(path: str = "player") -> Coalesce:
    """`Player.person_id` in SQL, for the player at this path."""
    return Coalesce(f"{path}__same_as", path, output_field=BigIntegerField())


def raters() -> QuerySet[Player]:
    """Imported people, but not those who were erased."""
    imported = Player.objects.filter(kind=Player.Kind.HUMAN, source=Player.Source.IMPORT)
    return imported.exclude(name=F("pseudonym"))
