"""What people at the desk meet while large work runs. Import it after `scratch.set_up`."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

from django.conf import settings
from django.urls import reverse

from moderation import runs
from moderation.models import Case
from players.models import User
from tests.support.clients import Browser

_PASSWORD = "a long enough password"
_VERDICT = {"do": "decide", "verdict": "escalate", "reason": "A legal threat.", "clause": "hate"}
_PAUSE_SECONDS = {"verdict": 0.2, "sign-in": 2.0, "page": 0.5}


class Desk:
    """Real requests, each kind from a thread of its own."""

    def __init__(self, url: str) -> None:
        user = User.objects.create_user("player", _PASSWORD)
        curator = User.objects.create_user("reader", _PASSWORD, role="curator")
        User.objects.create_user("visitor", _PASSWORD)
        self._reader = Browser(url, curator)
        self._url, self._user, self._browser = url, user, Browser(url, user)
        self._cases = cycle(Case.objects.filter(case_set__slug="starter-review"))

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Prints what each kind of request met during the block, and the largest log."""
        self._over, self._log_bytes = threading.Event(), 0
        self._times: dict[str, list[float]] = {name: [] for name in _PAUSE_SECONDS}
        self._failures = 0
        plan = [case.pk for case in islice(self._cases, 3000)]
        run = self._user.player.runs.create(
            case_set=next(self._cases).case_set, plan=plan, mode="exam"
        )
        self._path = (runs.next_episode(run=run) or run).get_absolute_url()
        asks = {"verdict": self._verdict, "sign-in": self._sign_in, "page": self._page}
        threads = [threading.Thread(target=self._repeat, args=each) for each in asks.items()]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._over.set()
            for thread in threads:
                thread.join()
        for name, times in self._times.items():
            median = sorted(times)[len(times) // 2]
            print(f"    {len(times)} {name}s: median {median:.2f} s, longest {max(times):.2f} s")
        print(
            f"    {self._failures} failed; log at most {self._log_bytes / 1e6:.0f} MB", flush=True
        )

    def _repeat(self, name: str, ask: Callable[[], bool]) -> None:
        while True:
            started, worked = time.perf_counter(), False
            with suppress(OSError):
                worked = ask()
            self._times[name].append(time.perf_counter() - started)
            self._failures += not worked
            size = Path(f"{settings.DATABASES['default']['NAME']}-wal").stat().st_size
            self._log_bytes = max(self._log_bytes, size)
            if self._over.wait(_PAUSE_SECONDS[name]):
                return

    def _verdict(self) -> bool:
        """In an exam, it is answered with the next case."""
        reply = self._browser.post(self._path, _VERDICT, htmx=True)
        self._path = reply.headers.get("HX-Push-Url", self._path)
        return "HX-Push-Url" in reply.headers

    def _sign_in(self) -> bool:
        # A form that is sent twice is answered from a copy, so each must differ.
        form = {"username": "visitor", "password": _PASSWORD, "next": f"/?{time.time_ns()}"}
        return Browser(self._url).post(reverse("sign-in"), form).status == 302

    def _page(self) -> bool:
        """One that shows a key, and so records that it did."""
        path = reverse("set-case", args=["starter-review", next(self._cases).pk])
        return self._reader.get(path).status == 200
