from precedents.curation import save_precedent
from precedents.sameness import deciding
from tests.support.cast import make_policy, make_precedent


def test_every_readable_precedent_of_every_policy_counts(policy):
    published = make_precedent(make_policy("other"), "An  OTTER.")
    retired = make_precedent(policy, "an otter.", status="retired")
    make_precedent(policy, "An otter.", status="draft")
    found = deciding(["An otter.", "A heron."])
    assert found == {"An otter.": {published.pk, retired.pk}, "A heron.": set()}


def test_precedents_are_read_again_only_after_a_change(policy, django_assert_num_queries):
    precedent = make_precedent(policy, "An otter.", status="retired")
    deciding(["An otter."])
    with django_assert_num_queries(1):
        assert deciding(["A heron."]) == {"A heron.": set()}
    precedent.content = "A heron."
    save_precedent(precedent=precedent)
    assert deciding(["A heron."]) == {"A heron.": {precedent.pk}}
