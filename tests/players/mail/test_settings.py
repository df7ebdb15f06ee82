import pytest
from django.core.exceptions import ImproperlyConfigured

from moot import environment


@pytest.mark.parametrize(
    ("url", "port", "encryption"),
    [
        ("smtp://me%40x.org:1%2F+2@mail.example.com", 25, set()),
        ("smtp+tls://me%40x.org:1%2F+2@mail.example.com", 587, {"EMAIL_USE_TLS"}),
        ("smtps://me%40x.org:1%2F+2@mail.example.com:587", 587, {"EMAIL_USE_TLS"}),
        ("smtps://me%40x.org:1%2F+2@mail.example.com", 465, {"EMAIL_USE_SSL"}),
    ],
)
def test_the_scheme_chooses_the_encryption(monkeypatch, url, port, encryption):
    monkeypatch.setenv("EMAIL_URL", url)
    found = environment.mail_server()
    assert (found["EMAIL_HOST_USER"], found["EMAIL_HOST_PASSWORD"]) == ("me@x.org", "1/+2")
    assert (found["EMAIL_PORT"], {name for name in found if "USE_" in name}) == (port, encryption)


@pytest.mark.parametrize("url", ["mail.example.com", "smtp://a:hun/ter@x", "smtp://x?tls=True"])
def test_a_bad_url_is_refused_without_being_quoted(monkeypatch, url):
    monkeypatch.setenv("EMAIL_URL", url)
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL must look like") as refusal:
        environment.mail_server()
    assert url not in str(refusal.value)
