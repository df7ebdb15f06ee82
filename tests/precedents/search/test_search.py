import pytest

from precedents.curation import publish_policy, save_precedent
from precedents.models import Precedent
from precedents.search.index import library_of
from precedents.search.models import SynonymGroup
from tests.support.cast import make_policy, make_precedent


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
        ("នេះគឺជាការបោកប្រាស់", "បោក"),
        ("ນີ້ແມ່ນການຫຼອກລວງ", "ຫຼອກ"),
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


@pytest.mark.parametrize("query", ["scam", "scams", "scammer", "Scamming", "scammmer"])
def test_a_keyword_or_a_word_that_starts_with_it_finds_its_clauses_precedents(policy, query):
    assert found(policy, query) == ["P-004"]


def test_keywords_count_once_they_are_published(policy):
    policy.clauses.filter(key="spam").update(keywords=["junk"])
    make_precedent(policy, "Indexes the library again.")
    assert (found(policy, "junk"), found(policy, "scam")) == ([], ["P-004"])
    publish_policy(policy=policy, by=None)
    assert (found(policy, "junk"), found(policy, "scam")) == (["P-004"], [])


@pytest.mark.parametrize("query", ["P-018", "P018", "P-18", "p18", " p 18 ", "#P_0018", "Ｐ–１８"])
def test_an_id_finds_its_precedent_alone_however_it_is_written(policy, query):
    make_precedent(policy, "otter", key="P-018")
    make_precedent(policy, "See p 18, P018 and P-18.", key="P-180")
    assert found(policy, query) == ["P-018"]


def test_an_id_does_not_find_what_is_hidden(policy):
    hidden = make_precedent(policy, "otter", key="P-018")
    make_precedent(policy, "otter", key="P-019", status="draft")
    make_precedent(policy, "otter", key="P-020", status="retired")
    assert found(policy, "P18", exclude=[hidden.pk]) == []
    assert found(policy, "P19") == found(policy, "P20") == []


def test_a_superseded_id_finds_its_successor(policy):
    successor = policy.precedents.get(key="P-002")
    make_precedent(policy, "otter", key="P-018", status="superseded", superseded_by=successor)
    assert found(policy, "P18") == ["P-002"]
    assert found(policy, "P18", exclude=[successor.pk]) == []


def test_a_list_of_ids_is_not_a_way_to_choose_the_results(policy):
    assert found(policy, "P-001 P-002 P-003") == []


def test_an_id_that_is_a_word_comes_before_the_words_matches(policy):
    make_precedent(policy, "otter", key="vermin")
    assert found(policy, "Vermin")[0] == "vermin"
    assert sorted(found(policy, "Vermin")) == ["P-001", "P-002", "vermin"]
    assert found(policy, "Vermin", limit=1) == ["vermin"]


@pytest.mark.parametrize(
    ("content", "query"),
    [
        ("doxxing", "doxing"),
        ("harassment", "harrasment"),
        ("receipt", "reciept"),
        ("heron", "herron"),
        ("They criticised it", "criticizing"),
        ("rumors", "rumour"),
        ("мошенничество", "мошеничество"),
    ],
)
def test_allows_for_spelling(policy, content, query):
    precedent = make_precedent(policy, content)
    assert found(policy, query) == [precedent.key]


@pytest.mark.parametrize("query", ["kilm", "hxrxn", "xeron", "hebron", "555012"])
def test_does_not_guess_at_short_words_distant_words_or_numbers(policy, query):
    make_precedent(policy, "kiln heron 555013")
    assert found(policy, query) == []


def test_a_known_word_is_not_corrected_and_a_slip_goes_to_the_word_met_first(policy):
    first, second = make_precedent(policy, "butter"), make_precedent(policy, "batter")
    assert (found(policy, "batter"), found(policy, "botter")) == ([second.key], [first.key])


@pytest.mark.parametrize(
    ("words", "content", "query"),
    [
        ("lawsuit, legal action", "He is taking legal actions", "lawsuits"),
        ("lawsuit, legal action", "A lawsuit", "threat of legal action"),
        ("lawsuit, legal action", "He is taking legal action", "lawsiut"),
        ("swindle, 诈骗", "点击链接，这是诈骗电话", "swindled"),
        ("swindle, 诈骗", "A swindle", "网络诈骗"),
        ("broom, 🧹", "Time for a 🧹", "broom"),
    ],
)
def test_synonyms_find_each_other(policy, words, content, query):
    SynonymGroup.objects.create(words=words)
    precedent = make_precedent(policy, content)
    assert found(policy, query) == [precedent.key]


def test_a_synonym_of_a_keyword_finds_the_clauses_precedents(policy):
    SynonymGroup.objects.create(words="fraud, scam")
    assert found(policy, "fraud") == ["P-004"]


def test_a_phrase_counts_only_whole_and_groups_do_not_chain(policy):
    SynonymGroup.objects.create(words="brigade, pile on")
    SynonymGroup.objects.create(words="dogpile, pile on")
    make_precedent(policy, "On a pile of leaves, the brigade")
    whole = make_precedent(policy, "They piled on")
    assert found(policy, "dogpile") == [whole.key]


def test_the_word_itself_ranks_above_its_synonym(policy):
    SynonymGroup.objects.create(words="otter, heron")
    otter, heron = make_precedent(policy, "otter"), make_precedent(policy, "heron")
    assert found(policy, "heron") == [heron.key, otter.key]
