import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moot.lib.templatetags.reading import as_text


@pytest.mark.parametrize(
    ("text", "isolated"),
    [
        ("زوروا https://example.com/a/1/، الآن", ["https://example.com/a/1/"]),
        ("see example.com/x?y=1. Or @ana_1!", ["example.com/x?y=1", "@ana_1"]),
        ("mail 1a@example.com", ["1a@example.com"]),
        ("nothing here. At all", []),
    ],
)
def test_links_and_handles_are_isolated(text, isolated):
    assert re.findall(r'<bdi dir="ltr">(.*?)</bdi>', as_text(text)) == isolated


@given(st.lists(st.sampled_from(["<b>", "http://a.b/", '"', "&amp;", " ", "@x", "ع"]) | st.text()))
def test_text_stays_text(pieces):
    text = "".join(pieces)
    without_isolates = re.sub(r'<bdi dir="ltr">|</bdi>', "", as_text(text))
    assert "<" not in without_isolates
    assert html.unescape(without_isolates) == text
