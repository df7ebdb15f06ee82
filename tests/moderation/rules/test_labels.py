import pytest

from moderation.rules.label import Taxonomy

LABELS = Taxonomy(("spam", "fine", "5", "Hate (severe)", "odd!", "odd."))


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("Spam.", "spam"),
        ("**Spam**", "spam"),
        (' "fine".\n', "fine"),
        ("`5.0`", "5"),
        ("**hate (severe)**", "Hate (severe)"),
        ("ODD!", "odd!"),
        ("*odd*", ""),
        (".5", ""),
        ("-5", ""),
        ("spam?", ""),
        ("not spam", ""),
        ("...", ""),
        (None, ""),
    ],
)
def test_a_loosely_written_answer_is_one_label_or_none(written, label):
    assert LABELS.read_loosely(written) == label
