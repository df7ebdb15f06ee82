import pytest

from precedents.search.index import library_of
from precedents.search.models import SynonymGroup
from tests.support.cast import edit, url_of

ADD = "/admin/precedents/synonymgroup/add/"


def finds(policy, query):
    library = library_of(policy.pk)
    return [each["case_id"] for each in library.show(library.search(query))]


def test_adding_changing_and_deleting_a_group_show_in_the_next_search(curator, policy):
    assert finds(policy, "swede") == []
    curator.post(ADD, {"words": "swede, turnip"})
    assert finds(policy, "swede") == ["P-003"]
    group = SynonymGroup.objects.get()
    edit(curator, group, words="rutabaga, turnip")
    assert (finds(policy, "swede"), finds(policy, "rutabaga")) == ([], ["P-003"])
    curator.post(url_of(group, "delete"), {"post": "yes"})
    assert finds(policy, "rutabaga") == []


def test_a_group_may_be_typed_with_lines_or_other_commas(curator):
    curator.post(ADD, {"words": " con ,rip   off\r\nfraud; con，诈骗、骗局,"})
    assert SynonymGroup.objects.get().phrases == ["con", "rip off", "fraud", "诈骗", "骗局"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("fraud scam", "at least two"),
        ("fraud, the", "Search ignores “the”"),
        ("fraud, $$$", "Search ignores “$$$”"),
        ("fraud, a\0b", "ull character"),
        ("fraud, " * 200, "the limit"),
    ],
)
def test_a_group_that_could_not_work_is_refused(curator, words, cause):
    assert cause in curator.post(ADD, {"words": words}).text
    assert not SynonymGroup.objects.exists()


def test_a_moderator_cannot_add_one(ana, signed_in):
    signed_in(ana).post(ADD, {"words": "swede, turnip"})
    assert not SynonymGroup.objects.exists()
