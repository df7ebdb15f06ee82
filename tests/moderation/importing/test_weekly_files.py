"""Real decisions: their times and groups, and next week's file."""

import io
import json
from datetime import UTC, datetime

import openpyxl
import pyarrow
from django.core.management import call_command
from django.utils import timezone
from pyarrow import parquet

from moderation.importing.remembering import forget
from moderation.models import CaseSet, Decision, Episode
from tests.moderation.importing.loading import case, decisions, everything, load, refusal
from tests.training.audits.weeks import week

HEAD = "id,post,who,did,when,vendor,queue\n"
FIRST = f"""{HEAD}1,Buy now,ana,spam,13/1/2026 14:05:30,Acme Ltd,chat
2,Lunch?,ben,fine,2/1/2026 09:00,acme  ltd,chat
3,Hello,cy,fine,14/1/2026 10:00,Acme Ltd,ads
"""
REAL = {"text": "post", "id": "id", "rater_id": "who", "rating": "did"}
REAL |= {"decided_at": "when", "group": "vendor"}
ALONE = {"text": ""}


def stored(*fields, **filters):
    rows = decisions("decided_at", *fields, **filters)
    return [(f"{time:%m-%d %H:%M}", *rest) for time, *rest in rows]


def with_times(*times):
    return HEAD + "".join(f"{n},Post {n},ana,fine,{time},A,\n" for n, time in enumerate(times, 10))


def test_times_are_in_the_sites_zone_and_belong_with_the_group_to_the_decision(db, settings):
    settings.TIME_ZONE = "Europe/Berlin"
    with timezone.override("Asia/Tokyo"):
        report = load(FIRST, **REAL)
        assert (
            report.facts()["Decided"] == "2 Jan 2026, 09:00 to 14 Jan 2026, 10:00 (Europe/Berlin)"
        )
    times = ["01-13 13:05", "01-02 08:00", "01-14 09:00"]
    assert stored("group") == [(time, "Acme Ltd") for time in times]
    assert all(
        start == end == at
        for start, end, at in Episode.objects.values_list(
            "started_at", "ended_at", "decisions__decided_at"
        )
    )
    assert (case("1").metadata, report.groups) == ({"queue": "chat"}, {"Acme Ltd": 3})
    assert "it says who decided" in refusal(FIRST, **REAL, show=["vendor"])
    skipped = load(with_times("2026-03-29 02:30"), **ALONE)
    assert skipped.first_decided_at == datetime(2026, 3, 29, 1, 30, tzinfo=UTC)
    assert "skipped or repeated" in str(skipped.notes)


def test_a_workbook_and_parquet_read_as_text_does(db):
    times = [datetime.fromisoformat(each) for each in ("2026-03-12 14:05", "2026-03-13")]
    rows = [[n, "Hi", "ana", "fine", time, "A"] for n, time in enumerate(times)]
    names, book, packed = HEAD.split(",")[:6], openpyxl.Workbook(), io.BytesIO()
    for row in [names, *rows]:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    columns["when"] = pyarrow.array(times, pyarrow.timestamp("ns", "Asia/Tokyo"))
    parquet.write_table(pyarrow.table(columns), packed)
    for slug, file in {"book": saved, "packed": packed}.items():
        load(file.getvalue(), set=slug, **REAL)
        assert stored(case__case_set__slug=slug) == [("03-12 14:05",), ("03-13 00:00",)]


def test_the_order_is_settled_by_the_column_the_flag_or_the_set(db):
    unsure = with_times("1/2/2026", "7/2/2026")
    assert "Row 2, column “when”: “1/2/2026” could be day-first" in refusal(unsure, **REAL)
    mixed = refusal(with_times("13/2/2026", "2/15/2026", "14/2/2026"), **REAL)
    assert mixed.startswith("Row 3, column “when”: “2/15/2026” is month-first, but the column is")
    assert "Row 2" in refusal(FIRST, **REAL, date_order="month-first")
    assert load(unsure, **REAL, date_order="month-first", dry_run=True).last_decided_at.month == 7
    load(FIRST, **REAL)
    assert load(unsure, **ALONE).last_decided_at == datetime(2026, 2, 7, tzinfo=UTC)


def test_absurd_dates_are_refused_and_an_empty_one_is_the_imports_time(db):
    said = refusal(with_times("1970-01-01", "9999-12-31", "0001-01-01", "0", "soon"), **REAL)
    assert [line[:5] for line in said.splitlines()] == [f"Row {n}" for n in range(2, 7)]
    began, file = timezone.now(), with_times("", "N/A", "2026-01-01")
    assert "Without a time: 2 ratings" in str(load(file, **REAL).notes)
    assert Decision.objects.filter(decided_at__gte=began).count() == 2
    assert load(file, **ALONE).ratings.unchanged == 3


def test_next_week_overlaps_and_decides_posts_again(db):
    load(FIRST, **REAL)
    second = f"""{HEAD}1,Buy now,ana,spam,21/1/2026 08:00,Birch,ads
1,Buy now,ana,spam,13/1/2026 14:05,Acme Ltd,
2,Lunch?,dee,spam,20/1/2026 08:00,ACMELTD,chat
"""
    report = load(second, **ALONE)
    assert (report.ratings.added, report.ratings.unchanged) == (2, 1)
    assert stored("player__name", "attempt", "group", "details__metadata__queue")[:4] == [
        ("01-13 14:05", "ana", 1, "Acme Ltd", None),
        ("01-21 08:00", "ana", 2, "Birch", "ads"),
        ("01-02 09:00", "ben", 1, "Acme Ltd", None),
        ("01-20 08:00", "dee", 1, "Acme Ltd", None),
    ]
    before = everything()
    for file in (FIRST, second):
        assert load(file, **ALONE).ratings.unchanged == 3
    without_ids = "\n".join(line.partition(",")[2] for line in second.splitlines())
    assert load(without_ids, **ALONE).ratings.unchanged == 3
    assert everything() == before
    load(f"{HEAD}1,Buy now,ana,fine,21/1/2026 08:00,,\n", **ALONE, update=True)
    assert stored("action", "attempt", "group", player__name="ana") == [
        ("01-13 14:05", "spam", 1, "Acme Ltd"),
        ("01-21 08:00", "fine", 2, "Birch"),
    ]


def test_the_command_needs_only_the_set_for_the_next_week(db, tmp_path):
    flags = "--text text --id id --rater-id moderator --rating action --decided-at decided"
    for number, more in [(1, f"{flags} --group vendor"), (2, "")]:
        path, out = week(number, each=1).write(tmp_path), io.StringIO()
        call_command("import_cases", path, "--set", "queue", *more.split(), stdout=out)
        assert "Groups: Northwind (20), Southgate (20)" in out.getvalue()
    assert Decision.objects.filter(decided_at__week=11).count() == 40


def test_other_files_leave_what_is_remembered(db):
    load(FIRST, **REAL)
    remembered = CaseSet.objects.get().import_mapping
    assert load("id,key\n1,fine\n", **ALONE, id="id", answer="key").with_key == 1
    load("id,clf\n1,0.9\n", **ALONE, id="id", scores=["clf"], allowed=["fine"])
    load("id,post\n9,More\n", text="post", id="id")
    assert CaseSet.objects.get().import_mapping == remembered
    renamed = with_times("2026-02-01").replace("when", "at").replace("post", "body")
    assert "had “post” (--text), “when” (--decided-at)" in refusal(renamed, **ALONE)
    assert "had “when” (--decided-at)" in refusal(renamed, text="body")
    assert load(renamed, text="body", decided_at="at").groups == {"A": 1}
    no_ids = "body,who,did,at,vendor\n" + "".join(f"Hi,ana,scam,2026-02-0{n},A\n" for n in "233")
    assert "--labels" in refusal(no_ids, **ALONE)
    report = load(no_ids, **ALONE, labels=["scam"])
    assert (report.cases.added, report.ratings.added) == (1, 2)
    assert "not in this one: “id”" in str(report.notes)
    assert "Counted once: 1 rating" in str(report.notes)
    assert CaseSet.objects.get().import_mapping["id"] == "id"


def test_ratings_that_were_imported_without_times_gain_them_in_place(db):
    load(FIRST, **REAL | {"decided_at": "", "group": ""})
    ids = decisions("pk")
    assert load(FIRST, **REAL).ratings.corrected == 3
    assert (decisions("pk"), stored("group")[0]) == (ids, ("01-13 14:05", "Acme Ltd"))
    assert load(FIRST, **ALONE).ratings.unchanged == 3


def test_rater_columns_come_and_go_and_an_erased_name_is_not_kept(db):
    first = "text,ana,ana_why,ben,bot,when,team\nBuy,spam,Advert,fine,spam,2026-01-05,A\n"
    how = {"raters": ["ana", "ben"], "models": ["bot"], "reasons": ["ana=ana_why"]}
    load(first, **how, decided_at="when", group="team")
    assert stored("group") == [("01-05 00:00", group) for group in ("A", "A", "")]
    report = load("text,ben,cy,final,when,team\nHi,fine,spam,fine,2026-01-12,A\n", **ALONE)
    assert ([rater.name for rater in report.raters], report.hidden) == (["ben", "cy"], ["final"])
    forget(CaseSet.objects.get(), "Ana")
    report = load(first.replace("Buy", "Sell"), **ALONE)
    assert ([rater.name for rater in report.raters], report.hidden) == (["ben", "bot"], [])
    assert "ana" not in json.dumps(CaseSet.objects.get().import_mapping)
