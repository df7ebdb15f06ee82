from moot.retention.erasing import erase
from tests.training.raters.linking import links, rated, rater


def test_listing_linking_and_unlinking(ana, ben, cleo, api):
    rated("team", "Ana", "Ben", "Gone")
    erase(rater("team", "Gone")), erase(ben.player)
    client, url = api(cleo), "/api/v1/sets/team/raters"

    def post(**pairs):
        body = {"links": [{"rater": name, "to": to} for name, to in pairs.items()]}
        return client.post(f"{url}/links", body, "application/json").json()

    def listed():
        return [(r["name"], r["user"], r["suggested"]) for r in client.get(url).json()["items"]]

    assert listed() == [("Ana", None, "ana"), ("Ben", None, None)]
    faults = post(Ana="ana", Ben=ben.player.pseudonym, Gone="ana")["faults"]
    assert [each["field"] for each in faults] == ["links.1", "links.2"]
    assert post(Ana="ana") == {"linked": 1}
    assert listed()[0] == ("Ana", "ana", None)
    assert client.delete(f"{url}/{rater('team', 'Ana').pk}/link").status_code == 204
    assert not links()
