import pytest

from tests.support.cast import make_policy, make_precedent, make_set


@pytest.fixture
def listed(ana, signed_in):
    client = signed_in(ana)
    return lambda **query: [p.key for p in client.get("/precedents/", query).context["precedents"]]


def test_browses_and_narrows(policy, listed):
    assert listed() == ["P-001", "P-002", "P-003", "P-004"]
    assert listed(clause="hate") == ["P-001", "P-002"]
    assert listed(decision="allow_content") == ["P-002", "P-003"]
    assert listed(tag="money") == ["P-004"]
    assert listed(q="vile vermin") == ["P-002", "P-001"]
    assert listed(q="vermin", decision="remove_content") == ["P-001"]
    assert listed(q="p-003") == ["P-003"]


def test_pages_and_policies(policy, listed):
    other = make_policy("other")
    keys = [make_precedent(other, "otter").key for _ in range(23)]
    assert listed(policy="other", q="otter") + listed(policy="other", q="otter", page=2) == keys


def test_a_draft_is_not_shown_and_a_superseded_one_points_on(policy, ana, signed_in, listed):
    draft = make_precedent(policy, "otter", status="draft")
    successor = policy.precedents.get(key="P-001")
    old = make_precedent(policy, "heron", status="superseded", superseded_by=successor)
    assert len(listed()) == 4
    assert signed_in(ana).get(draft.get_absolute_url()).status_code == 404
    assert 'href="/precedents/house/P-001/"' in signed_in(ana).get(old.get_absolute_url()).text


def test_left_out_categories_are_not_listed(policy, ana, listed):
    make_precedent(policy, "otter", sensitive="graphic")
    ana.exposure = {"graphic": "leave_out"}
    ana.save()
    assert (len(listed()), listed(q="otter")) == (4, [])


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"q": "x" * 1001}, "the limit for a search is 1,000"),
        ({"q": "a\0b"}, "null character"),
        ({"clause": "nonesuch"}, "This policy has no such clause"),
        ({"q": "zeppelin", "page": "x"}, "No precedent matches"),
    ],
)
def test_bad_searches_say_why(policy, ana, signed_in, query, message):
    assert message in signed_in(ana).get("/precedents/", query).text


def test_an_empty_install_says_what_to_do(ana, signed_in):
    assert "A curator can add one" in signed_in(ana).get("/precedents/").text


def test_changing_policy_clears_the_last_ones_clause_and_tag(policy, ana, signed_in):
    other = make_policy("other")
    make_precedent(other, "An otter.")
    policy.clauses.create(key="doxing", title="Doxing", text="No addresses.")
    query = {"policy": "other", "clause": "doxing", "tag": "money"}
    page = signed_in(ana).get("/precedents/", query).text
    assert "An otter." in page
    assert "This policy has no such clause or tag" in page


@pytest.mark.parametrize(
    "path", ["/precedents/", "/precedents/{}/P-001/", "/admin/precedents/precedent/"]
)
def test_a_teams_own_label_is_not_renamed_as_a_verdict(policy, curator, path):
    assert ">remove_content<" not in curator.get(path.format(policy.slug)).text
    make_set(policy, "tags", task="label", labels=["remove_content", "keep"])
    page = curator.get(path.format(policy.slug)).text
    assert ">remove_content<" in page
    assert ">Remove" not in page
