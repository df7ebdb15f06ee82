from django.urls import reverse

from moderation.models import CaseSet
from players.models import Player
from research.comparison.choices import Choices
from research.comparison.snapshots import compare
from tests.moderation.importing.loading import load

ROWS = """id,text,key,who,did,vendor
1,Buy,spam,ana,spam,Acme
1,Buy,spam,ben,fine,Birch
2,Hi,fine,ana,spam,Birch
3,Sell,spam,ben,spam,Birch
2,Hi,fine,auditor,fine,
3,Sell,spam,auditor,spam,
"""


def test_a_group_has_only_the_decisions_that_were_made_in_it(signed_in, rhea):
    roles = {"id": "id", "answer": "key", "rater_id": "who", "rating": "did", "group": "vendor"}
    load(ROWS, **roles, allowed=["fine"])
    Player.objects.filter(name="auditor").update(source=Player.Source.ACCOUNT)
    for by in ("group", "vendor"):
        (found,) = compare(CaseSet.objects.get(), Choices(by=by)).slices
        people = {each.value: each.cells[0] for each in found.slices}
        assert {name: (c.cases, c.share, c.false_negative_rate) for name, c in people.items()} == {
            "Acme": (1, 1, 0),
            "Birch": (3, 1 / 3, 0.5),
        }
    client, address = signed_in(rhea), reverse("comparison", args=["team"])
    assert "Birch" in client.get(address, {"by": "group"}).text
    wrong = {"by": "group", "show": "wrong"}
    assert "Buy" not in client.get(f"{address}cases/", wrong | {"value": 0}).text
    assert "Buy" in client.get(f"{address}cases/", wrong | {"value": 1}).text
