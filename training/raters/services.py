"""Links stay flat: all of a person's players point at one, which is their account's if any."""

from collections.abc import Iterable, Mapping

from django.core.exceptions import ValidationError
from django.db import transaction

from moderation.curation.faults import quoted
from moderation.models import CaseSet
from moot.lib.locks import lock_named
from players import links
from players.activity.log import record
from players.activity.models import Kind
from players.models import Player
from training.raters.directory import Directory

MOST_AT_ONCE = 5000


@transaction.atomic
def link(*, case_set: CaseSet, pairs: Mapping[str, tuple[str, str]]) -> int:
    """Each pair is a rater's name and who they are. Returns how many of the links are new.

    Whoever is already linked to either comes along. If any pair is at fault nothing is linked,
    and the error has its cause under the pair's key.
    """
    if len(pairs) > MOST_AT_ONCE:
        raise ValidationError(f"Link at most {MOST_AT_ONCE:,} raters at a time.")
    lock_named("curate")
    directory, merged, faults = Directory(case_set), dict[int, int](), {}
    accounts = {each.pk: each.name for each in directory.accounts}

    def person_of(person: int) -> int:
        while person in merged:
            person = merged[person]
        return person

    for key, (name, to) in pairs.items():
        try:
            one = person_of(directory.rater(name).person)
            other = person_of(directory.find(to).person)
        except ValidationError as error:
            faults[key] = error
            continue
        if one == other:
            continue
        if one not in accounts:
            merged[one] = other
        elif other not in accounts:
            merged[other] = one
        else:
            faults[key] = ValidationError(
                f"{quoted(name)} is linked to {accounts[one]}, and cannot also be "
                f"{accounts[other]}. A rater has one account, so remove one of the links."
            )
    if faults:
        raise ValidationError(faults)
    users = dict(Player.objects.filter(user__isnull=False).values_list("pk", "user"))
    for old in merged:
        new = person_of(old)
        links.players_of(Player(pk=old)).update(same_as=new)
        record(Kind.RATER_LINKED, about=users.get(new), player=old, to=new)
    return len(merged)


@transaction.atomic
def unlink(*, rater: int) -> None:
    """The person's other players stay linked to each other."""
    lock_named("curate")
    if not (player := links.raters().filter(pk=rater).first()):
        return
    others = links.players_of(player).exclude(pk=rater)
    if not (person := player.same_as or others.order_by("pk").first()):
        return
    others.exclude(pk=person.pk).update(same_as=person)
    Player.objects.filter(pk__in=[rater, person.pk]).update(same_as=None)
    record(Kind.RATER_UNLINKED, about=person.user_id, player=rater, to=person.pk)
    decline(raters=[rater])


@transaction.atomic
def decline(*, raters: Iterable[int]) -> None:
    """Their suggestions are no longer filled in, or next week's click would link them after all."""
    lock_named("curate")
    players = list(links.raters().filter(pk__in=raters))
    for player in players:
        player.identity["declined"] = True
    Player.objects.bulk_update(players, ["identity"])
