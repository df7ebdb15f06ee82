import re
from html import unescape

import pytest

from moderation import secrecy
from moderation.fingerprints import digest_of
from moderation.models import CaseRevision, CaseSet, Disclosure, Fingerprint
from research.models import Evaluation
from research.pairs.figures import compare_runs
from tests.research.comparison.rated import make_labelled
from tests.research.pairs.paired import address, run_of


@pytest.fixture
def runs(policy, rhea):
    """Case 0 is broken, 1 and 2 are fixed, 3 is still wrong and 25 more are still right."""
    case_set = make_labelled(policy, "a" * 28 + "b", created_by=rhea)
    case_set.cases.first().posts.create(text="Post L0000.")
    return (
        run_of(case_set, "abbb" + "a" * 24 + "b", reason="It was <b>so</b>."),
        run_of(case_set, "baab" + "a" * 24 + "b", reason="It is thus."),
    )


def posts_on(response):
    return [int(each) for each in re.findall(r"Post L(\d+)\.", response.text)]


def test_broken_comes_first_with_both_reasons_and_the_rest_is_a_click_away(runs, rhea, signed_in):
    client, url = signed_in(rhea), address(*runs)
    page = client.get(url)
    assert posts_on(page) == [0, 1, 2]
    assert all(each in page.text for each in ["89.7%", "93.1%", "&lt;b&gt;so", "It is thus."])
    assert Disclosure.objects.filter(user=rhea).count() == 3
    assert posts_on(client.get(f"{url}?show=still_wrong")) == [3]
    assert posts_on(client.get(f"{url}?show=still_right&page=2")) == [24, 25, 26, 27, 28]
    assert posts_on(client.get(f"{url}?show=%00&slice=99&by=no&page=x&key=y")) == [0, 1, 2]


def test_each_count_in_the_table_leads_to_that_many_cases(runs, rhea, signed_in):
    client, url = signed_in(rhea), address(*runs)
    links = re.findall(r'<a href="(\?slice=[^"#]+)#pair-cases">(\d+)</a>', client.get(url).text)
    assert [int(count) for _, count in links] == [1, 2, 1, 24, 1]
    for query, count in links:
        assert len(posts_on(client.get(url + unescape(query)))) == min(int(count), 20)


def test_the_test_split_shows_no_case_however_it_is_asked(runs, rhea, signed_in):
    Evaluation.objects.create(run=runs[1], split="test", status="finished")
    for query in ["", "?show=all", "?show=broken&split=tune&slice=0"]:
        text = signed_in(rhea).get(address(*runs) + query).text
        assert "shows only totals" in text
        assert not re.search(r"\bL00\d\d\b|It is thus", text)


def test_a_sensitive_post_is_covered(runs, rhea, signed_in):
    posts = [{"text": "Grim.", "sensitive": "hate", "metadata": {}}]
    CaseRevision.objects.filter(case__key="L0000").update(posts=posts)
    text = signed_in(rhea).get(address(*runs) + "?show=broken").text
    assert "Grim." in text
    uncovered = re.sub(r'(?s)<details class="cover".*?</details>', "", text)
    assert "Grim" not in uncovered


def test_it_is_for_researchers_who_are_not_sitting_an_exam_on_it(runs, ana, cleo, rhea, signed_in):
    case_set = runs[0].case_set
    same = signed_in(rhea).get(address(runs[0], runs[0]))
    assert (same.status_code, "two different runs" in same.text) == (400, True)
    Fingerprint.objects.create(case=case_set.cases.first(), position=0, digest=digest_of("Post"))
    secrecy.seal(case_set=case_set, cases=[case_set.cases.first().pk], sitters=[rhea])
    for user in (ana, cleo, rhea):
        assert signed_in(user).get(address(*runs)).status_code == 403


def test_a_corrected_key_marks_both_runs_again_and_leads_back(runs, rhea, signed_in):
    client, url = signed_in(rhea), address(*runs) + "?show=broken"
    link = unescape(re.search(r'href="([^"]+)">The key is wrong', client.get(url).text)[1])
    form = {"revision": client.get(link).context["case"].revision_id, "verdict": "b"}
    for _ in range(2):  # A double click.
        assert client.post(link, form | {"reason": "It is b."}).url == f"{url}#pair-broken-1"
    assert CaseRevision.objects.filter(case__key="L0000").count() == 2
    assert "marked by the keys as they now stand" in client.get(url).text
    now, then = compare_runs(*runs), compare_runs(*runs, key="original")
    assert (now.broken, now.fixed, then.broken) == ([], ["L0000", "L0001", "L0002"], ["L0000"])
    late = client.post(link, form | {"verdict": "c", "reason": "From an older tab."})
    assert "Someone has changed this case" in late.text
    CaseSet.objects.update(created_by=None)
    assert "The key is wrong" not in client.get(address(*runs)).text
    assert client.get(link).status_code == 403
