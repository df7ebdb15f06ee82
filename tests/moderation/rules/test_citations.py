import pytest

from moderation.rules.citations import Clause, cited_in

CLAUSES = [
    Clause("hate", "Hateful attacks", ("dehumanis", "仇恨")),
    Clause("coded_hate", "Dog whistles", ("c++ (code)", " ")),
    Clause("spam", "Unwanted offers", ("احتيال",)),
]


@pytest.mark.parametrize(
    ("reason", "cited"),
    [
        ("Whatever.", ()),
        ("", ()),
        ("HATE, plainly", ("hate",)),
        ("it is dehumanising", ("hate",)),
        ("see coded_hate", ("coded_hate",)),
        ("two dog\n  whistles", ("coded_hate",)),
        ("anti-spam", ("spam",)),
        ("ｓｐａｍ", ("spam",)),
        ("it is c++ (code)", ("coded_hate",)),
        ("这是仇恨言论", ("hate",)),
        ("这是spam", ("spam",)),
        ("هذا احتيال", ("spam",)),
        ("hate or spam", ("hate", "spam")),
        ("hate, spam and dog whistles", ()),
    ],
)
def test_a_reason_cites_by_key_title_or_keyword(reason, cited):
    assert cited_in(reason, CLAUSES) == cited
