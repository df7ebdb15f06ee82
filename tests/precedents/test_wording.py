import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from precedents.wording import Section, Wording


def marked(old, new):
    return Section("spam", Wording("Spam", old), Wording("Spam", new)).marked().text


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        (
            "No:\n- ads\n\n  - scams",
            "No:\n- junk\n\n  - scams",
            "No:\n- <del>ads</del> <ins>junk</ins>\n\n  - scams",
        ),
        ("No ads", "No ads ever", "No ads <ins>ever</ins>"),
        ("No ads ever", "No ads", "No ads <del>ever</del>"),
        ("One. Two.", "One.\nTwo.", "One. <ins>¶\n</ins>Two."),
        (
            "禁止发布广告内容。",
            "禁止发布诈骗内容。",
            "禁止发布<del>广告</del><ins>诈骗</ins>内容。",
        ),
        (
            "删除他人的照片。",
            "删除儿童的视频。",
            "删除<del>他人的照片</del><ins>儿童的视频</ins>。",
        ),
        (
            "不得使用 AI，违者删除",
            "不得使用 VPN，违者删除",
            "不得使用 <del>AI</del> <ins>VPN</ins>，违者删除",
        ),
    ],
    ids=range(7),
)
def test_only_what_changed_is_marked(old, new, shown):
    assert marked(old, new) == shown


TEXTS = st.lists(st.sampled_from(["no", "ads", "<b>", " ", " ", "\n", "禁", "止", "。", "ที่"])).map(
    "".join
)


@given(TEXTS, TEXTS)
def test_both_wordings_can_be_read_from_the_marks(old, new):
    for text, other in [(old, "ins"), (new, "del")]:
        kept = re.sub(f"(?s)<{other}>.*?</{other}>|</?(ins|del)>|¶", "", marked(old, new))
        assert html.unescape(kept).replace(" ", "") == text.replace(" ", "")
