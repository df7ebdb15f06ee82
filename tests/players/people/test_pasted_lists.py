import pytest
from django.core.exceptions import ValidationError

from players.people.pasted_lists import read

ANA, BEN = "Ana Silva <ana@x.org>", "Ben Ito <ben@x.org>"


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("\ufeffANA@x.org\r\n\r\n ben@x.org ", ["ana@x.org", "ben@x.org"]),
        ("ana@x.org, mailto:ben@x.org c@x.org;", ["ana@x.org", "ben@x.org", "c@x.org"]),
        ("Ana Silva, Ben Ito\n李明", ["Ana Silva", "Ben Ito", "李明"]),
        (f"{ANA}, {BEN}", [ANA, BEN]),
        (f'"Silva, Ana" <ana@x.org>, {BEN}', ["Silva, Ana <ana@x.org>", BEN]),
        (f"Silva, Ana <ana@x.org>; {BEN}", ["Silva, Ana <ana@x.org>", BEN]),
        ("Name,E-mail\nAna Silva,ana@x.org\nben@x.org (Ben Ito)", [ANA, BEN]),
        ("Name;E-mail\nAna Silva;ana@x.org", [ANA]),
        ("First name\tSurname\tEmail\nAna\tSilva\tana@x.org\tLead\nBen\tIto\t", [ANA, "Ben Ito"]),
        ("ana@x.org\tAna Silva\tLead\nb@x.org\tc@x.org", [ANA, "b@x.org", "c@x.org"]),
        ("Dee O'Neil <d.o'neil+moot@x.org>", ["Dee O'Neil <d.o'neil+moot@x.org>"]),
    ],
)
def test_the_usual_shapes_are_read(text, people):
    assert list(map(str, read(text))) == people


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ana@x.org\n\nben@x", "Line 3, “ben@x”: ben@x is not a whole address"),
        ("Ana <ana.x.org>", "write a name and an address as"),
        ("ana, ben, cleo@x.org", "whose address is whose"),
        ("Ana a@x.org Ben b@x.org", "whose address is whose"),
        ("a" * 250 + "@x.org", "not a whole address"),
        ("a" * 201, "200 characters"),
        ("Night shift\nName\tEmail\nAna\ta@x.org", "Line 2 has headings"),
        ("Email\n", "at least one"),
        ("\n".join(f"p{n}@x.org" for n in range(501)), "at most 500"),
        ("@\n" * 30, "cannot be read: 10"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_unclear_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValidationError, match=cause):
        read(text)
