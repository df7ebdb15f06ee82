import shutil

import pytest
from django.conf import settings

from moderation.curation import starter, starter_parts
from moderation.models import Case, CaseSet, StarterLoad
from moot.database.preparation import prepare
from precedents.models import Policy, Precedent
from precedents.search.index import library_of
from precedents.search.models import SynonymGroup
from tests.support.cast import make_policy, make_precedent


@pytest.fixture
def folder(tmp_path, settings):
    """The starter library with only the first case of each file, which is quicker to load."""
    folder = shutil.copytree(settings.MOOT_FIXTURES_DIR / "starter", tmp_path / "starter")
    settings.MOOT_FIXTURES_DIR = tmp_path
    for path in folder.glob("*/[emh]*.yaml"):
        path.write_text("\n- id:".join(path.read_text("utf-8").split("\n- id:")[:2]), "utf-8")
    return folder


def test_it_loads_once_so_that_edits_and_deletions_stand(db, folder):
    prepare()
    Precedent.objects.filter(key="P-001").update(reason="Edited.")
    CaseSet.objects.all().delete()
    prepare()
    assert Precedent.objects.get(key="P-001").reason == "Edited."
    assert not CaseSet.objects.exists()


def test_files_saved_on_windows_read_the_same(db, folder):
    original = (settings.MOOT_FIXTURES_DIR / "starter/review/precedents.yaml").read_text("utf-8")
    for path in folder.rglob("*.yaml"):
        encoding = "utf-16" if path.name == "precedents.yaml" else "utf-8-sig"
        path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    starter.load("starter-review")
    assert Case.objects.count() == 3
    chinese = Precedent.objects.get(content__contains="的").content
    assert chinese[:10] in original


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("review/hard.yaml", "escalate", "uphold_removal", "R-081: verdict: Uphold is a verdict"),
        ("review/hard.yaml", "clause: escalation", "clause: x", "R-081: there is no clause 'x'"),
        ("review/hard.yaml", "report_count", "reprot_count", "R-081: unknown field reprot_count"),
        (
            "review/precedents.yaml",
            "  clause: ",
            "  klause: ",
            "P-001: the field 'clause' is missing",
        ),
        ("review/policy.yaml", "clauses:", "publish: false\nclauses:", "unknown field publish"),
        ("review/policy.yaml", "clauses:", "clauses: [", "policy.yaml: while parsing"),
    ],
)
def test_a_mistake_is_located_and_nothing_is_loaded(db, folder, name, old, new, message):
    (folder / name).write_text((folder / name).read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(starter.StarterError, match=message):
        starter.load("starter-review")
    assert not Policy.objects.exists()
    assert starter_parts.pending() == ["starter-review", "starter-triage", "starter-synonyms"]


def test_a_triage_case_can_be_kept_for_exams_or_retired(db, folder):
    path = folder / "triage/easy.yaml"
    flags = "  for_exams: true\n  retired: true\n  messages:"
    path.write_text(path.read_text("utf-8").replace("  messages:", flags), "utf-8")
    starter.load("starter-triage")
    assert Case.objects.filter(for_exams=True, retired=True).count() == 1


def test_an_older_installation_gains_the_synonyms_once_and_keeps_its_edits(db):
    StarterLoad.objects.bulk_create(StarterLoad(name=f"starter-{n}") for n in ("review", "triage"))
    policy = make_policy()
    precedent = make_precedent(policy, "My solicitor will be in touch.")
    assert library_of(policy.pk).search("attorney") == []
    prepare()
    assert library_of(policy.pk).search("attorney") == [precedent.pk]

    SynonymGroup.objects.filter(words__contains="attorney").delete()
    SynonymGroup.objects.filter(words__contains="lawsuit").update(words="lawsuit, writ")
    edited = list(SynonymGroup.objects.values_list("words", flat=True))
    prepare()
    assert list(SynonymGroup.objects.values_list("words", flat=True)) == edited
