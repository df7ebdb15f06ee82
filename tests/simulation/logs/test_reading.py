"""The `coordination` command, on the files that people have."""

import csv
import io
import json
import re

import networkx
import pandas
import pytest
from django.core.management import CommandError

from simulation.logs.network import CAVEAT
from tests.simulation.logs.logs import HEADER, PAIRS, SMALL
from tests.support.commands import command

TOOLKIT = "message_id,user_id,username,repost_id,reply_id,message,timestamp,urls\n"
MESSAGES = """1,7,ann,,,"Look, two links",10,one.example two.example one.example
2,8,bob,,,The same,20.5,two.example one.example
3,7,ann,1,,,100,ignored.example
4,9,cy,1,,,101,ignored.example
5,9,cy,,3,A reply,102,
6,8,bob,1,,,103,
"""
FRAME = pandas.read_csv(io.StringIO(SMALL))
MOMENTS = pandas.to_datetime(FRAME.timestamp_share, unit="s")


def test_it_gives_the_counts_pairs_and_groups(found_in):
    found = found_in(SMALL)
    assert (found["shares"], found["accounts"], found["objects"]) == (10, 5, 3)
    assert (found["pairs"], found["groups"]) == (PAIRS, [{"accounts": ["b", "a", "c"]}])
    assert (found["notes"], found["caveat"]) == ([], CAVEAT)
    assert found_in(SMALL, "--min-shared", 3)["pairs"] == PAIRS[:1]
    assert found_in(SMALL, "--window", 59)["pairs"][0] == {"accounts": ["a", "b"], "shared": 2}
    assert found_in(SMALL, "--window", 0)["groups"] == []


def test_its_summary_has_the_caveat_and_no_score(saved):
    out, _ = command("coordination", saved(SMALL))
    assert "10 shares of 3 objects by 5 accounts.\n2 pairs in 1 group" in out
    assert '3 objects: "a", "b"' in out
    assert "not proof of bad intent" in out
    assert "F1" not in out


@pytest.mark.parametrize("header", [TOOLKIT, "", "message_id,a,b,c,d,e,f,g\n"])
def test_the_toolkits_reposts_and_links_are_shares(found_in, header):
    found = found_in(header + MESSAGES)
    assert (found["shares"], found["pairs"]) == (7, [{"accounts": ["7", "8"], "shared": 3}])
    assert f"Row {5 + bool(header)}: no object, repost or link" in found["notes"][-1]


@pytest.mark.parametrize(
    "text",
    [
        SMALL.removeprefix(HEADER),
        SMALL.replace("account_id", "id_user"),
        SMALL.replace(HEADER, "Shares in November\n\n" + HEADER.upper().replace("_", " ")),
        SMALL + "NA,c,m11,1700003000\nNA,a,m12,1700003000\n",
        FRAME.to_csv(sep=";", quoting=csv.QUOTE_ALL),
        FRAME[FRAME.columns[::-1]].drop(columns="content_id").to_csv(index=False),
        FRAME.to_json(orient="records", lines=True),
        *(
            FRAME.assign(timestamp_share=times).to_csv(index=False)
            for times in [
                FRAME.timestamp_share * 1000,
                (FRAME.timestamp_share - 1_700_000_000).map("{},5".format),
                (FRAME.timestamp_share - 1_700_000_000).map(lambda n: str(n).replace("0", "０")),
                FRAME.timestamp_share - 1_700_000_500.25,
                MOMENTS,
                MOMENTS.dt.strftime("%d/%m/%Y %H:%M:%S"),
                MOMENTS.dt.strftime("%a %b %d %H:%M:%S +0000 %Y"),
            ]
        ),
    ],
)
def test_other_spellings_give_the_same(found_in, text):
    found = found_in(text)
    assert (found["shares"], found["pairs"]) == (10, PAIRS)


def test_a_workbook_and_parquet_give_the_same(tmp_path):
    FRAME.assign(timestamp_share=MOMENTS).to_excel(tmp_path / "log.xlsx", index=False)
    FRAME.assign(timestamp_share=MOMENTS).to_parquet(tmp_path / "log.parquet")
    for name in ("log.xlsx", "log.parquet"):
        assert json.loads(command("coordination", tmp_path / name, "--json")[0])["pairs"] == PAIRS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SMALL + "x,f,m,soon\n", "Row 12, column “timestamp_share”: “soon” is not a time."),
        (SMALL + "x,f,m,nan\n", "Row 12, column “timestamp_share”: “nan” is not a time."),
        (SMALL + "x,f,m,\n", "Row 12, column “timestamp_share”: it is empty."),
        (SMALL + "x,f,m,0\n", "Row 12, column “timestamp_share”: “0” is before 1990"),
        (SMALL + "x,,m,1700000000\n", "Row 12, column “account_id”: it is empty."),
        (SMALL + "x,NA,m,1700000000\n", "Row 12, column “account_id”: “NA” stands for no account."),
        (SMALL + "1.23457E+17,f,m,1700000000\n", "Row 12, column “object_id”: a long number has"),
        (SMALL + "x,f,m,never\n" * 50, "Row 21, column “timestamp_share”: “never” is not a time."),
        (HEADER + "x,a,m,3/4/2026 10:00\n", "Row 2, column “timestamp_share”: “3/4/2026 10:00” co"),
        (HEADER + 'x,a,m,"1,010"\n', "Row 2, column “timestamp_share”: “1,010” could have a decim"),
        (SMALL.replace("account_id", "who"), "Row 1, the header, has no column “account_id”."),
        (TOOLKIT.replace("timestamp,", "") + "1,2,a,3,,,\n", "has no column “timestamp”."),
        ("text,label\nHello,fine\n", "Row 1, the header, has none of a share log's columns."),
        (HEADER, "The log has no shares"),
    ],
)
def test_a_fault_is_named_by_its_row(found_in, text, cause):
    with pytest.raises(CommandError, match=re.escape(cause)) as refusal:
        found_in(text)
    assert "Row 22" not in str(refusal.value)


@pytest.mark.parametrize(
    "flags", [("--window", "-1"), ("--window", "nan"), ("--min-shared", "0"), ("--date-order", "x")]
)
def test_a_bad_flag_is_named(found_in, flags):
    with pytest.raises(CommandError, match=f"^{flags[0]}: "):
        found_in(SMALL, *flags)


def test_graphml_keeps_any_name_as_text(saved, tmp_path):
    log = saved(SMALL.replace(",a,", ',"<a> & ""\x1b«هو»",'))
    out, _ = command("coordination", log, "--graphml", tmp_path / "graph.xml")
    graph = networkx.read_graphml(tmp_path / "graph.xml")
    assert dict(graph["b"]) == {'<a> & "\\u001b«هو»': {"weight": 3}, "c": {"weight": 2}}
    assert graph.nodes["c"] == {"label": "c", "group": 1, "shares": 2}
    assert (graph.graph["caveat"], graph.is_directed(), "\x1b" in out) == (CAVEAT, False, False)
    with pytest.raises(CommandError, match="that is the log itself"):
        command("coordination", log, "--graphml", log)


def test_graphml_keeps_a_control_character_apart_from_its_spelling(saved, tmp_path):
    log = SMALL.replace(",a,", ",x\x01,").replace(",b,", r",x\u0001,").replace(",c,", r",x\user,")
    command("coordination", saved(log), "--graphml", tmp_path / "graph.xml")
    ties = dict(networkx.read_graphml(tmp_path / "graph.xml")[r"x\u005cu0001"])
    assert ties == {r"x\u0001": {"weight": 3}, r"x\user": {"weight": 2}}


def test_both_of_a_simulations_logs_give_the_same_pairs(db, tmp_path):
    flags = ["--jobs", 1, "--seed", 7, "--detector", "wait", "--param", "steps=40"]
    command("simulate", "--out", tmp_path, *flags)
    one, other = (
        json.loads(command("coordination", tmp_path / "ep_0000" / name, "--json")[0])["pairs"]
        for name in ("shares.csv", "messages.csv")
    )
    assert one == other != []
