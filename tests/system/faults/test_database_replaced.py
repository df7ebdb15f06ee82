import shutil
import subprocess

import pytest
from django.db import connection
from websockets.exceptions import ConnectionClosed

from moderation.models import Decision
from moot.backups.restoring import restore
from moot.backups.writing import back_up
from tests.support.clients import Agent, RefusedError
from tests.support.processes import eventually, own_environment, run, serving, shared_environment
from tests.system.faults.conftest import deployed


def disconnect_the_others():
    """As a restart of PostgreSQL does, which is what lets a restore miss a server."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND application_name LIKE 'moot %'"
            )


def check_it_stops(server, agent):
    def has_stopped():  # A try that only meets a dead connection does not reach the new database.
        with pytest.raises((RefusedError, ConnectionClosed)):
            agent.play()
        return server.poll() is not None

    eventually(has_stopped)
    assert server.returncode == 1
    assert "Error: the database was replaced" in server.stderr.read()


def test_a_server_that_a_restore_missed_stores_nothing_and_stops(token, tmp_path):
    back_up(tmp_path / "moot.zip")
    with (
        serving(shared_environment(), stderr=subprocess.PIPE) as server,
        Agent(server.url, token) as agent,
    ):
        agent.play()
        disconnect_the_others()
        restore(tmp_path / "moot.zip", overwrite=True)  # Only the command looks for others.
        check_it_stops(server, agent)
    assert not Decision.objects.exists()


@deployed
def test_a_server_with_its_own_folder_and_name_keeps_a_restore_out(token, tmp_path):
    back_up(tmp_path / "moot.zip")
    theirs = shared_environment() | {"MOOT_DATA_DIR": str(tmp_path)}
    theirs["DATABASE_URL"] += "?application_name=web"
    with serving(theirs) as server, Agent(server.url, token) as agent:
        refused = run("restore", tmp_path / "moot.zip", "--overwrite", env=shared_environment())
        assert "Stop them first" in refused.stderr
        assert agent.play()


def test_a_server_whose_file_is_swapped_for_a_copy_stops(tmp_path):
    environment = own_environment(tmp_path)
    run("adduser", "ana", env=environment)
    token = run("token", "ana", "--name", "bot", env=environment).stdout.strip()
    copy = shutil.copy(tmp_path / "moot.db", tmp_path / "copy.db")
    with serving(environment, stderr=subprocess.PIPE) as server, Agent(server.url, token) as agent:
        agent.play()
        copy.replace(tmp_path / "moot.db")
        check_it_stops(server, agent)
