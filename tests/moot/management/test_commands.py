import json
import re
import socket
import sqlite3
import stat
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from tests.support.processes import own_environment, run, serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("commands") / "new folder"


def test_serve_sets_up_a_new_folder_and_adduser_links_to_it(folder):
    with serving(own_environment(folder)) as server:
        first = re.search(r"http\S+", server.stdout.readline())[0]
        with urlopen(first) as page:
            assert "Create the first admin" in page.read().decode()
            assert "default-src 'self'" in page.headers["Content-Security-Policy"]
        added = run("adduser", "Ana", "--role", "curator", env=own_environment(folder))
        assert re.fullmatch(rf"{server.url}/account/join/\S+\n", added.stdout)
        with urlopen(added.stdout.strip()) as page:
            assert 'value="ana"' in page.read().decode()
        with urlopen(f"{server.url}/envs/triage/reset", b"{}") as anonymous:
            assert json.load(anonymous)["observation"]["task"] == "easy"
        with pytest.raises(HTTPError) as missing:
            urlopen(f"{server.url}/nowhere")
        assert "There is nothing of yours" in missing.value.read().decode()
        with pytest.raises(HTTPError) as foreign:
            urlopen(Request(first, headers={"Host": "other.example"}))
        assert "Set MOOT_URL" in foreign.value.read().decode()
    assert server.returncode == 0
    assert stat.S_IMODE((folder / "secret-key").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["sevre"], {}, "there is no command 'sevre'"),
        (["adduser", "ben", "--role", "boss"], {}, "invalid choice: 'boss'"),
        (["adduser", "two words"], {}, "Enter a valid username"),
        (["token", "nobody", "--name", "x"], {}, "there is no active user 'nobody'"),
        (["evaluate", "--set", "starter-review", "--model", "m"], {}, "Set API_BASE_URL"),
        (["serve", "--port", "70000"], {}, "the port must be from 0 to 65535"),
        (["check"], {"DATABASE_URL": "sqlite:////no\x1b[2J/moot.db"}, "in /no\\u001b[2J, which"),
        (["serve"], {"MOOT_TEXT_BANK": __file__}, "MOOT_TEXT_BANK cannot be used"),
        (["serve"], {"MOOT_DATA_DIR": __file__}, "Set MOOT_DATA_DIR to another folder"),
    ],
)
def test_a_mistake_is_one_line_and_a_failure(folder, arguments, variables, message):
    result = run(*arguments, env=own_environment(folder, **variables))
    errors = [line for line in result.stderr.splitlines() if not line.endswith("...")]
    assert (result.returncode, result.stdout, len(errors)) == (1, "", 1)
    assert message in errors[0]


def test_a_port_in_use_is_named(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = run("serve", "--port", port, env=own_environment(folder))
    assert (result.returncode, result.stdout) == (1, "")
    assert f"cannot listen on 127.0.0.1 port {port}: Address already in use" in result.stderr


def test_a_second_server_on_one_database_is_refused(folder, tmp_path):
    elsewhere = own_environment(tmp_path, DATABASE_URL=f"sqlite:///{folder}/moot.db")
    with serving(own_environment(folder)) as first:
        for environment in (own_environment(folder), elsewhere):
            second = run("serve", "--port", "0", env=environment, seconds=60)
            assert (second.returncode, second.stdout) == (1, "")
            assert f"another server is already running on {folder}/moot.db" in second.stderr
        assert (folder / "address").read_text() == first.url
        first.kill()
        first.wait()
    with serving(elsewhere) as after:
        assert after.url


def test_token_prints_the_token_alone(folder):
    environment = own_environment(folder)
    run("adduser", "tom", env=environment)
    assert re.fullmatch(
        r"moot_\w{40}\n", run("token", "Tom", "--name", "bot", env=environment).stdout
    )


@pytest.mark.parametrize("damage", ["cut short", "overwritten"])
def test_a_damaged_database_is_named_in_one_line(tmp_path, damage):
    with closing(sqlite3.connect(file := tmp_path / "moot.db")) as made, made:
        made.execute("CREATE TABLE filler AS SELECT zeroblob(100000)")
    file.write_bytes(file.read_bytes()[:8192] if damage == "cut short" else b"x" * 8192)
    said = run("restore", "backup.zip", "--overwrite", env=own_environment(tmp_path)).stderr
    assert said.startswith(f"Error: {file} is damaged")
    assert said.count("\n") == 1
