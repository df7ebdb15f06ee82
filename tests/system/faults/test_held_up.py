"""Requests that wait a long time for the database."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

from django.db import connection, transaction

from moderation import runs
from tests.support import cast
from tests.support.clients import VERDICT, Browser
from tests.support.processes import eventually, holds_up_another, serving, shared_environment
from tests.system.faults.conftest import deployed, simulate


@deployed
def test_requests_whose_senders_have_left_give_their_connections_back(own_processes, ana):
    with serving(shared_environment(MOOT_DATABASE_CONNECTIONS="8")) as server:
        browser, address = Browser(server.url, ana), urlsplit(server.url)
        assert browser.get("/").status == 200
        request = (
            f"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: {browser.headers['Cookie']}\r\n\r\n"
        )
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("LOCK TABLE django_session")
            for _ in range(8):
                with socket.create_connection((address.hostname, address.port)) as sender:
                    sender.sendall(request.encode())
                    time.sleep(0.3)
            time.sleep(13)  # Daphne gives up on them after ten.
        assert browser.get("/").status == 200


def test_other_requests_pass_verdicts_that_wait(moot, ana, case):
    browser, path = Browser(moot.url, ana), cast.begin(ana, case).get_absolute_url()
    with ThreadPoolExecutor(12) as pool:
        with transaction.atomic():
            runs.lock(ana.player.pk)
            verdicts = [pool.submit(browser.post, path, VERDICT, htmx=True) for _ in range(12)]
            for other in ("/health", "/static/css/base.css", "/precedents/"):
                assert browser.get(other).status == 200
            assert not any(each.done() for each in verdicts)
        assert {each.result().status for each in verdicts} == {200}


@deployed
def test_a_viewer_is_let_in_while_another_waits_for_the_database(moot, ana):
    browser, simulation = Browser(moot.url, ana), simulate(ana)
    with ExitStack() as sockets:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("LOCK TABLE django_session")
            first = sockets.enter_context(browser.watch(simulation))
            eventually(holds_up_another)
            second = sockets.enter_context(browser.watch(simulation))
        assert [json.loads(each.recv(60))["number"] for each in (first, second)] == [1, 1]
