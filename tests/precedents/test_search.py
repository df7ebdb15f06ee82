import pytest

from precedents.curation import save_precedent
from precedents.models import Precedent
from precedents.search import library_of
from tests.cast import make_policy, make_precedent


def found(policy, query, **options):
    library = library_of(policy.pk)
    return [each["case_id"] for each in library.show(library.search(query, **options))]


@pytest.mark.parametrize(
    ("content", "query"),
    [
        ("She kept threatening the neighbours", "threatened neighbour"),
        ("Meet at the Café Rouge", "CAFE"),
        ("点击链接领取奖金，这是诈骗", "诈骗"),
        ("这是骗局", "骗"),
        ("请加wechat领取", "wechat"),
        ("يجب طرد اللاجئين من المدينة", "لاجئ"),
        ("اللَّقَاحُ يسبب المرض", "اللقاحات"),
        ("تزوير الإنتخابات", "انتخاب"),
        ("Time for a 🧹", "🧹"),
        ("Это мошенничество", "МОШЕННИЧЕСТВО"),
    ],
)
def test_finds_other_forms_and_scripts(policy, content, query):
    precedent = make_precedent(policy, content)
    assert found(policy, query) == [precedent.key]


def test_searches_context_reason_tags_and_clause_title(policy):
    precedent = make_precedent(policy, "x", context="harbour", reason="lantern", tags=["kiln"])
    assert [found(policy, word) for word in ("harbour", "lantern", "kiln")] == [[precedent.key]] * 3
    assert found(policy, "satire") == ["P-003"]


@pytest.mark.parametrize("query", ["", "the of and", "zeppelin", '"*(%', "' OR 1=1 --"])
def test_no_shared_word_finds_nothing(policy, query):
    assert found(policy, query) == []


def test_ranks_by_score_then_key(policy):
    for key in ["b-2", "B-9", "a-1", "C-3"]:
        make_precedent(policy, "otter", key=key)
    make_precedent(policy, "otter heron", key="z-1")
    assert found(policy, "otter heron") == ["z-1", "B-9", "C-3", "a-1", "b-2"]
    assert found(policy, "otter heron", limit=3) == ["z-1", "B-9", "C-3"]


def test_only_published_precedents_of_this_policy_are_found(policy):
    make_precedent(policy, "otter", status="draft")
    make_precedent(policy, "otter", status="retired")
    make_precedent(policy, "otter", status="superseded", superseded_by=policy.precedents.first())
    make_precedent(make_policy("other"), "otter")
    assert found(policy, "otter") == []


def test_an_empty_library_finds_nothing(db):
    assert found(make_policy(), "anything") == []


def test_the_index_is_kept_until_an_edit(policy, django_assert_num_queries):
    library_of(policy.pk)
    with django_assert_num_queries(1):
        library_of(policy.pk).search("vermin")
    precedent = Precedent.objects.get(key="P-003")
    precedent.content = "otter"
    save_precedent(precedent=precedent)
    assert (found(policy, "otter"), found(policy, "turnip")) == (["P-003"], [])
