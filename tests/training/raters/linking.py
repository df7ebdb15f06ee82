"""Small sets of ratings, and quick ways to link their raters."""

from moderation.models import CaseSet
from players.models import Player
from tests.moderation.importing.loading import load
from training.raters import services


def rated(slug, *names):
    rows = "".join(f'1,Win a prize,"{name}",spam\n2,Lunch?,"{name}",fine\n' for name in names)
    load(f"id,text,who,said\n{rows}", set=slug, id="id", rater_id="who", rating="said")
    return CaseSet.objects.get(slug=slug)


def rater(slug, name):
    return Player.objects.get(runs__case_set__slug=slug, name=name, source="import")


def link(slug, *pairs):
    keyed = {str(at): pair for at, pair in enumerate(pairs)}
    return services.link(case_set=CaseSet.objects.get(slug=slug), pairs=keyed)


def links():
    assert not Player.objects.filter(same_as__same_as__isnull=False).exists()
    return dict(Player.objects.exclude(same_as=None).values_list("name", "same_as__name"))
