"""Importing a policy and its precedents."""

import pytest
from django.core.exceptions import ValidationError
from markdown_it.parser_inline import ParserInline

from moderation.importing.reading.policy_text import parse
from moderation.models import CaseSet
from precedents.models import Policy, Precedent
from precedents.search.index import library_of
from tests.moderation.importing.loading import KEYED, POLICY, WIDE, case, load, refusal

PRECEDENTS = """id,text,key,why,rule,tags
P-1,Buy cheap watches,SPAM,An advert.,1. Spam,"ads, money"
P-2,Nice weather,fine,Chat.,small-talk,
"""
AS_PRECEDENTS = {**KEYED, "precedents": True, "reasons": ["why"], "clause": "rule", "tags": "tags"}


def current():
    return CaseSet.objects.get(slug="team").policy.current


@pytest.mark.parametrize(
    ("text", "name", "summary", "clauses"),
    [
        ("Be kind.\n\n#1 rule: <b>no</b> ads.", "Ours", "", {"policy": "Policy"}),
        (POLICY, "House rules", "Be kind.", {"spam": "1. Spam", "small-talk": "2. Small talk"}),
        ("Hi.\r\n\r\n**Ads**\r\n---\r\n```\r\n# code\r\n```", "Ours", "Hi.", {"ads": "Ads"}),
        ("# 仇恨\n不可。\n# 广告\n不可。", "Ours", "", {"clause": "仇恨", "clause-2": "广告"}),
        (
            "# Hate\n## Slurs\nNo.\n# No spam",
            "Ours",
            "",
            {"slurs": "Hate: Slurs", "no-spam": "No spam"},
        ),
    ],
)
def test_headings_become_clauses(text, name, summary, clauses):
    policy = parse(text, name="Ours")
    assert (policy.name, policy.summary) == (name, summary)
    assert {clause.key: clause.title for clause in policy.clauses} == clauses
    assert all(clause.text and clause.text in text.replace("\r", "") for clause in policy.clauses)


def test_markup_is_parsed_only_in_headings_of_a_likely_length(monkeypatch):
    parsed, parse_inline = [], ParserInline.parse
    monkeypatch.setattr(
        ParserInline,
        "parse",
        lambda self, text, *rest: parsed.append(text) or parse_inline(self, text, *rest),
    )
    policy = parse("# [Ads][rule] &amp; spam\n[[[\n\n[rule]: /ads", name="Ours")
    assert policy.clauses[0].title == "Ads & spam"
    with pytest.raises(ValidationError, match="more than 200 characters"):
        parse(f"# {'[' * 3000}\nNo.", name="Ours")
    assert parsed == ["[Ads][rule] &amp; spam"]


def test_only_a_changed_policy_is_a_new_version(db):
    load(WIDE, **KEYED)
    assert "No policy has been written" in current().in_full
    for options in ({"policy": POLICY}, {"policy": POLICY}, {}):
        load(WIDE, **KEYED, **options)
        assert (current().number, list(current().titles)) == (2, ["spam", "small-talk"])
    current().policy.clauses.filter(key="spam").update(text="Half written")
    assert "edits that are not published" in refusal(WIDE, **KEYED, policy="No ads.")


def test_a_clause_keeps_its_key_and_stays_while_it_is_cited(db):
    rows, options = "id,text,key,rule\n1,One,spam,广告\n", {**KEYED, "clause": "rule"}
    load(rows, **options, policy="# 仇恨\n不可。\n# 广告\n不可。")
    cited = case("1").clause.key
    assert load(rows, **options, policy="# 暴力\n不可。\n# 广告\n不可！").cases.unchanged == 1
    assert current().clause(cited)["text"] == "不可！"
    assert "was kept" in load(rows, **options, policy="# Other\nNo.").notes[0]
    assert list(current().titles) == ["other", cited]


def test_a_new_set_shares_a_policy(policy):
    load(WIDE, **KEYED, use_policy=policy.slug)
    assert (current(), Policy.objects.count()) == (policy.current, 1)
    assert "Only a new set" in refusal(WIDE, **KEYED, use_policy="other")


def test_precedents_are_published_found_and_replaced_only_with_update(db):
    load(WIDE, **KEYED, policy=POLICY)

    def found(query):
        library = library_of(current().policy_id)
        shown = library.show(library.search(query))
        return [(each["case_id"], each["decision"], each["policy_clause"]) for each in shown]

    assert found("money") == []
    assert [load(PRECEDENTS, **AS_PRECEDENTS).precedents.added for _ in range(2)] == [2, 0]
    assert found("money") == [("P-1", "spam", "spam")]
    edited = PRECEDENTS.replace("money", "clocks")
    assert "Row 2: The precedent “P-1” is already there" in refusal(edited, **AS_PRECEDENTS)
    assert load(edited, **AS_PRECEDENTS, update=True).precedents.changed == 1
    assert (found("money"), len(found("clocks")), Precedent.objects.count()) == ([], 1, 2)
    assert "cites a clause" in refusal(PRECEDENTS, **AS_PRECEDENTS | {"clause": ""})
    assert "column “id”" in refusal(PRECEDENTS.replace("P-1", "P 1"), **AS_PRECEDENTS)


def test_precedents_outlive_the_lack_of_a_policy(db):
    load(PRECEDENTS, answer="key", precedents=True)
    load(WIDE, **KEYED, policy=POLICY)
    assert "No policy has been written" not in current().in_full
    assert {each.as_shown()["clause_title"] for each in Precedent.objects.all()} == {
        "Earlier decisions"
    }
