import asyncio

import pytest

from moot.server import static_files


def get(path):
    sent = []

    async def send(message):
        sent.append(message)

    async def application(scope, receive, send):
        await send({"status": "passed on"})

    scope = {"type": "http", "method": "GET", "path": path, "headers": [], "query_string": b""}
    asyncio.run(static_files.in_front_of(application)(scope, None, send))
    return sent[0]


@pytest.mark.parametrize(
    "name", ["css/base.css", "admin/css/base.css", "django_htmx/django-htmx.js"]
)
def test_files_of_moot_and_of_its_apps_are_served(name):
    head = get(f"/static/{name}")
    assert head["status"] == 200
    assert (b"x-content-type-options", b"nosniff") in head["headers"]


@pytest.mark.parametrize("path", ["/", "/static/missing.css", "/static/../pyproject.toml"])
def test_any_other_path_goes_to_the_application(path):
    assert get(path) == {"status": "passed on"}
