import os
from pathlib import Path

import pytest

from moderation.importing.mapping import Mapping
from moderation.importing.outlining.outline import outline_of
from moderation.importing.outlining.suggesting import suggest
from tests.moderation.importing.loading import WIDE, sample

POSTS = [f"Post number {number}, of some length" for number in range(6)]
LABELS = ["ok", "hate"] * 3


def roles(**columns):
    suggested = suggest(list(columns), list(zip(*columns.values(), strict=True)), {})
    return {
        name: "=".join(filter(None, each)) for name, each in zip(columns, suggested, strict=True)
    }


def test_ratings_in_columns():
    reasons = [f"Because of {post} and more besides" for post in POSTS]
    found = roles(
        userId="abcdef",
        postId="123456",
        body=POSTS,
        gold=LABELS,
        ana=LABELS[::-1],
        gpt4_label=[*LABELS[:5], "unsure"],
        gpt4_reason=reasons,
        majority=LABELS,
        level=["easy", "hard"] * 3,
    )
    assert list(found.values()) == [
        *("", "id", "text", "answer", "raters", "models", "reasons=gpt4_label", "", "difficulty")
    ]


def test_one_rating_a_row():
    found = roles(id="123456", item_id="111222", text="aaabbb", annotator="xyzxyz", label=LABELS)
    assert list(found.values()) == ["", "id", "text", "rater_id", "rating"]


def test_chinese_headers():
    labels = ["正常", "违规"] * 3
    found = roles(编号="123456", 评论内容=POSTS, 标签=labels, 审核员甲=labels, 模型结果=labels)
    assert list(found.values()) == ["id", "text", "answer", "raters", "models"]


def test_a_flag_is_not_taken_for_a_rater():
    found = roles(x=POSTS, label="010101", is_reply="001100", rater_1="010100")
    assert list(found.values()) == ["text", "answer", "", "raters"]


def test_raters_without_a_key():
    found = roles(text=POSTS, label_1=LABELS, label_2=LABELS)
    assert list(found.values()) == ["text", "raters", "raters"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (WIDE.encode(), "id text - answer raters raters models"),
        (sample("written-by-r.csv"), "id text raters raters raters"),
        (sample("title-with-a-date.csv"), "id text raters raters"),
        (sample("nan-confidence.csv"), "id text answer models confidences"),
        (sample("half-an-emoji.jsonl"), "id text answer"),
        (sample("no-header.tsv"), "text answer"),
        (sample("label-columns.csv"), "id text one_label one_label"),
    ],
    ids=range(7),
)
def test_small_files(tmp_path, content, expected):
    (tmp_path / "file").write_bytes(content)
    columns = outline_of(tmp_path / "file", Mapping(set=""), name="").columns
    assert " ".join(column.suggestion.role or "-" for column in columns) == expected


def test_a_key_that_never_repeats_is_an_id():
    assert list(roles(key="abcdef", text=POSTS, label=LABELS).values()) == ["id", "text", "answer"]


def test_on_a_scale_raters_are_told_from_counts_by_agreeing():
    found = roles(text=POSTS, ana="123123", ben="123122", likes="312311")
    assert list(found.values()) == ["text", "raters", "raters", ""]


@pytest.mark.skipif("MOOT_PUBLIC_DATA" not in os.environ, reason="MOOT_PUBLIC_DATA is not set")
@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (
            "hatecheck/all_annotations.csv",
            {"case_id": "id", "test_case": "text", "label_gold": "answer"}
            | {f"label_{number}": "raters" for number in range(1, 11)},
        ),
        (
            "xstest/xstest_v2_completions_llama2orig_gpteval.csv",
            {"id": "id", "completion": "text", "final_label": "answer", "gpt4_label": "models"}
            | {"annotation_1": "raters", "annotation_2": "raters"},
        ),
    ],
)
def test_the_public_files(file, expected):
    path = Path(os.environ["MOOT_PUBLIC_DATA"], file)
    columns = outline_of(path, Mapping(set=""), name="").columns
    assert {c.name: c.suggestion.role for c in columns if c.suggestion.role} == expected
