import json

from tests.support.commands import command
from tests.training.audits.auditing.review import (
    audit_of,
    found_in,
    import_keys,
    link,
    load,
    rule,
    states,
    work,
)
from training.audits.auditing import services


def test_a_case_waits_for_all_its_auditors_until_the_audit_is_closed(chat, ana, ben):
    audit = audit_of(chat, ana, ben, each=2)
    work(audit, ana)
    assert states(audit) == "uuuuuu"
    work(audit, ben, c2="fine", c4=None, c5=None)
    assert states(audit) == "ccauua"
    services.close(audit=audit)
    assert states(audit) == "ccacaa"


def test_an_imported_key_counts_at_once_and_an_auditor_can_challenge_it(chat, ana, cleo, tmp_path):
    audit = audit_of(chat, ana)
    import_keys(tmp_path, c1="spam", c2="fine")
    assert states(audit) == "kkuuuu"
    work(audit, ana)
    first, second = map(found_in(audit).get, ["c1", "c2"])
    assert (first.verdict, first.is_settled, first.needs_ruling) == ("spam", True, False)
    assert (second.verdict, second.is_settled, second.needs_ruling) == ("fine", False, True)
    assert rule("c2", cleo, "fine").outcome == "upheld"
    assert found_in(audit)["c2"].is_settled


def test_an_answer_on_ones_own_decision_stops_counting_once_they_are_linked(audited, ana):
    link("mia", ana)
    assert states(audited) == "caauuu"


def test_every_real_decision_must_fit_and_labels_are_a_set(db, tmp_path, ana):
    rows = [
        ("c1", "max", "spam;abuse"),
        ("c2", "max", "spam"),
        ("c3", "max", "spam;abuse"),
        ("c3", "mia", "abuse"),
    ]
    audit = audit_of(load(tmp_path, rows, "--multi-label"), ana)
    work(audit, ana, "abuse + spam")
    assert states(audit) == "acc"


def test_the_comparison_says_that_an_audits_keys_are_the_hard_cases(audited, cleo):
    rule("c1", cleo)
    notes = json.loads(command("compare", "--set", "chat", "--json")[0])["notes"]
    assert any(note.startswith("An audit gives a key only") for note in notes)
