"""A wording that only a model was given shows in none of the published versions' places."""

import pytest
from django.urls import reverse

from precedents.curation import publish_policy
from tests.support import cast
from training.policy_changes.services import recent_changes

SECRET = "Unannounced rules"


@pytest.fixture
def draft(policy):
    base = policy.current
    return policy.versions.create(based_on=base, name=SECRET, clauses=base.clauses[:1])


def test_the_admin_neither_lists_nor_opens_it(draft, curator):
    listed = curator.get("/admin/precedents/policyversion/").text
    assert "House rules, version 1" in listed
    assert SECRET not in listed
    assert curator.get(cast.url_of(draft)).status_code == 302


def test_the_desk_reads_no_reason_by_it(draft, ana, signed_in):
    def status(version):
        url = reverse("cited-clauses", args=[version.pk])
        return signed_in(ana).post(url, {"reason": "x"}).status_code

    assert (status(draft.based_on), status(draft)) == (200, 404)


def test_the_next_version_follows_the_last_published(draft, policy):
    policy.clauses.filter(key="hate").update(text="Stricter.")
    version = publish_policy(policy=policy, by=None)
    assert (version.number, version.previous) == (2, draft.based_on)
    assert [(each.version, each.clauses) for each in recent_changes()] == [(version, ["hate"])]
