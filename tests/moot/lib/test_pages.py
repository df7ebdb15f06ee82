import pytest
from django.http import HttpResponse

from moot.lib.pages import id_in, page_asked_for, page_with_forms, read_only_page


@pytest.mark.parametrize(
    ("served_as", "allowed"),
    [(read_only_page, ["GET", "HEAD"]), (page_with_forms, ["GET", "HEAD", "POST"])],
)
def test_a_page_takes_only_its_methods_and_is_never_cached(rf, served_as, allowed):
    view = served_as(lambda request: HttpResponse())
    for method in ["GET", "HEAD", "POST", "PUT"]:
        response = view(rf.generic(method, "/"))
        assert response.status_code == (200 if method in allowed else 405)
        assert "no-store" in response["Cache-Control"]


@pytest.mark.parametrize(("asked", "rows"), [("2", [2, 3]), ("x", [0, 1]), ("9", [4])])
def test_any_page_number_gives_a_page(rf, asked, rows):
    assert list(page_asked_for(rf.get("/", {"page": asked}), range(5), 2)) == rows


def test_what_cannot_be_an_id_matches_no_row():
    assert [id_in(text) for text in ["12", None, "", "-1", "x", "9" * 30]] == [12, 0, 0, 0, 0, 0]
