"""No Docker engine is needed: Compose reads the file, and its commands run as local processes."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import psycopg
import pytest

from tests.support.clients import Agent, Browser
from tests.support.processes import MOOT, ROOT, eventually, own_environment, run
from tests.support.services import PostgreSQL, Redis, free_port, program

PASSWORD = "p@ss/w:rd?"


@pytest.fixture
def config(tmp_path):
    def runs(command):
        return not subprocess.run([*command, "version"], capture_output=True).returncode

    commands = [c for c in (["docker", "compose"], ["docker-compose"]) if shutil.which(c[0])]
    if not (compose := next(filter(runs, commands), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Docker Compose 2.24+.")
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def read(dotenv):
        (tmp_path / ".env").write_text(dotenv)
        environment = {name: os.environ[name] for name in ("PATH", "HOME")}
        return run("config", "--format", "json", command=compose, env=environment, cwd=tmp_path)

    return read


@pytest.fixture
def services(config):
    dotenv = f"POSTGRES_PASSWORD='{PASSWORD}'\nMOOT_KEY_MINE=abc\n"
    return json.loads(config(dotenv).stdout)["services"]


def test_it_has_no_password_of_its_own(config):
    refused = config("")
    assert (refused.returncode > 0, "POSTGRES_PASSWORD" in refused.stderr) == (True, True)


def test_only_the_web_is_published_and_it_waits_for_one_migration(services):
    ports = {name: service.get("ports", []) for name, service in services.items()}
    assert [(name, p["host_ip"]) for name, each in ports.items() for p in each] == [
        ("web", "127.0.0.1")
    ]
    for name in ("web", "worker"):
        service = services[name]
        assert service["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
        assert service["environment"]["MOOT_KEY_MINE"] == "abc"
        assert [v["target"] for v in service["volumes"]] == [
            service["environment"]["MOOT_DATA_DIR"]
        ]


def test_its_commands_make_a_healthy_moot(services, tmp_path):
    def local(words):
        moved = [w.replace("/tmp/", f"{tmp_path}/").replace("0.0.0.0", "127.0.0.1") for w in words]
        first, *rest = moved[1:] if moved[0] == "CMD" else moved
        programs = {"moot": MOOT, "python": [sys.executable], "CMD-SHELL": ["sh", "-c"]}
        return [*programs.get(first, [first]), *rest]

    def is_healthy(name):
        check = local(services[name]["healthcheck"]["test"])
        if name == "redis":
            check[1:1] = ["-p", str(redis.port)]
        if name == "postgres":
            check[:1] = [program(check[0], "postgresql"), "-p", str(postgresql.port)]
        return not run(command=check, env=environment).returncode

    with ExitStack() as stack:
        postgresql = PostgreSQL(*services["postgres"]["command"][1:], durable=False)
        stack.enter_context(postgresql)
        redis = stack.enter_context(Redis(*services["redis"]["command"][1:]))
        add_user(postgresql, **services["postgres"]["environment"])
        given = services["web"]["environment"]
        environment = own_environment(tmp_path) | given
        environment |= {
            "DATABASE_URL": given["DATABASE_URL"].replace(
                "postgres:5432", f"127.0.0.1:{postgresql.port}"
            ),
            "REDIS_URL": given["REDIS_URL"].replace("redis:6379", f"127.0.0.1:{redis.port}"),
            "MOOT_DATA_DIR": str(tmp_path / "data"),
            "PORT": str(free_port()),
        }
        assert [is_healthy(name) for name in ("postgres", "redis")] == [True, True]
        assert [is_healthy(name) for name in ("web", "worker")] == [False, False]

        migrate = local(services["migrate"]["command"])
        wrong = run(command=migrate, env=environment | {"PGPASSWORD": "another"})
        assert "password authentication failed" in wrong.stderr
        assert run(command=migrate, env=environment).returncode == 0
        for name in ("web", "worker", "worker"):  # All at once, as Compose starts them.
            process = subprocess.Popen(local(services[name]["command"]), env=environment, cwd=ROOT)
            stack.enter_context(process)
            stack.callback(process.terminate)
        eventually(lambda: is_healthy("web") and is_healthy("worker"), 300)

        url = f"http://127.0.0.1:{environment['PORT']}"
        link = run("adduser", "root", "--role", "admin", env=environment).stdout.strip()
        assert 'value="root"' in Browser(url).get(link.removeprefix(url)).text
        token = run("token", "root", "--name", "bot", env=environment).stdout.strip()
        with Agent(url, token) as agent:
            assert agent.play()


def add_user(postgresql, POSTGRES_USER, POSTGRES_PASSWORD):
    """As the official image does."""
    rules = postgresql.folder / "pg_hba.conf"
    rules.write_text(f"host all {POSTGRES_USER} all scram-sha-256\n{rules.read_text()}")
    with psycopg.connect(postgresql.url, autocommit=True) as connection:
        connection.execute(f"CREATE USER {POSTGRES_USER} PASSWORD '{POSTGRES_PASSWORD}'")
        connection.execute(f"CREATE DATABASE {POSTGRES_USER} OWNER {POSTGRES_USER}")
        connection.execute("SELECT pg_reload_conf()")
