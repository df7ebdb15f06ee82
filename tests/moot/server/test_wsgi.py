import io

import pytest
from django.core.handlers.wsgi import WSGIRequest

from moot.server import wsgi


def request(*headers, body=b"", **scope):
    scope = {"method": "POST", "path": "/", "headers": headers, **scope}
    return WSGIRequest(wsgi.environ_of(scope, io.BytesIO(body)))


def test_the_address_and_the_sender_arrive():
    got = request(path="/标签/", query_string=b"q=%C3%A9", client=["10.0.0.1", 5], scheme="https")
    assert (got.path, got.GET["q"], got.META["REMOTE_ADDR"]) == ("/标签/", "é", "10.0.0.1")
    assert got.is_secure()


@pytest.mark.parametrize("charset", [b"ISO-8859-1", b"utf-16", b"hex"])
def test_a_query_is_utf_8_whatever_charset_the_client_names(charset):
    header = (b"content-type", b"application/json; charset=" + charset)
    assert request(header, method="GET", query_string=b"tag=%C3%A9").GET.dict() == {"tag": "é"}


def test_a_form_without_a_length_is_read():
    got = request((b"content-type", b"application/x-www-form-urlencoded"), body=b"a=1")
    assert got.POST["a"] == "1"


def test_repeated_headers_are_joined_and_one_with_an_underscore_is_dropped():
    got = request(
        *((b"x-forwarded-for", b"a"), (b"x-forwarded-for", b"b"), (b"x_forwarded_for", b"c")),
        *((b"cookie", b"a=1"), (b"cookie", b"b=2")),
    )
    assert (got.headers["X-Forwarded-For"], got.COOKIES) == ("a,b", {"a": "1", "b": "2"})


def test_a_responses_head_is_encoded():
    message = wsgi.start_message("404 Not Found", [("Set-Cookie", " a=1")])
    assert (message["status"], message["headers"]) == (404, [(b"Set-Cookie", b"a=1")])
