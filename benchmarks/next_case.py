"""The time from submitting a label to seeing the next post in Chromium, in Moot and in Potato.

Both serve the same posts, each from its own environment, and they take turns post by post.
"""

import csv
import json
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.support import bare, scratch
from tests.support import chromium, stock
from tests.support.services import free_port

scratch.set_up()

from django.conf import settings

from moderation import runs
from moderation.models import CaseSet, Decision
from players.models import User
from tests.support import clients

_WARM_UP, _TIMED, _READING_SECONDS = 2, 15, 0.25
_POSTS, _LABELS = _WARM_UP + _TIMED + 1, ["allow", "warn", "remove"]
_ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# The page times itself, from the click to the first frame in which another post is visible.
_STOPWATCH = """(post, submit) => {
  const { log } = console; // Potato replaces it.
  const now = () => performance.timeOrigin + performance.now();
  const shown = () => [...document.querySelectorAll(post)].find((each) => each.checkVisibility());
  addEventListener("click", ({ target }) => {
    if (target.closest(submit)) sessionStorage.left = JSON.stringify([now(), shown().textContent]);
  }, true);
  requestAnimationFrame(function look() {
    const [at, text] = JSON.parse(sessionStorage.left ?? "[]");
    if (at && shown() && shown().textContent !== text) {
      sessionStorage.removeItem("left");
      log(`took ${now() - at}`);
    }
    requestAnimationFrame(look);
  });
}"""


class _Tool(NamedTuple):
    name: str
    post: str
    submit: str

    def open(self, browser: Browser) -> Page:
        page = browser.new_context().new_page()
        page.add_init_script(f"({_STOPWATCH})({self.post!r}, {self.submit!r})")
        return page

    def label(self, page: Page) -> float:
        """Gives the milliseconds."""
        page.locator(f"input[type=radio][value={_LABELS[0]}]").dispatch_event("click")
        time.sleep(_READING_SECONDS)
        with page.expect_console_message(lambda each: each.text.startswith("took ")) as said:
            page.locator(self.submit).click()
        time.sleep(_READING_SECONDS)
        return float(said.value.text.split()[1])


_MOOT = _Tool("Moot", "#desk .post", "#verdict button.primary")
_POTATO = _Tool("Potato", "#text-content", "#next-btn")


def _begin_in_moot(posts: Path) -> tuple[str, str]:
    """A session, and the first case of an exam, where a verdict is answered with the next case."""
    flags = ["--set", "posts", "--id", "id", "--text", "text", "--labels", ",".join(_LABELS)]
    command = [sys.executable, "-m", "moot", "import_cases", str(posts), *flags]
    subprocess.run(command, check=True, capture_output=True)
    user, case_set = User.objects.create_user("ana"), CaseSet.objects.get(slug="posts")
    run = runs.start_run(player=user.player, case_set=case_set, mode="exam", length=_POSTS)
    path = (runs.next_episode(run=run) or run).get_absolute_url()
    return clients.Browser("", user).session, path


@contextmanager
def _potato(posts: Path) -> Iterator[str]:
    folder, port = posts.parent, free_port()
    question = {"annotation_type": "radio", "name": "label", "description": "Which label fits?"}
    config = {
        "annotation_task_name": "Posts",
        "task_dir": ".",
        "output_annotation_dir": "answers",
        "data_files": [posts.name],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "user_config": {"allow_all_users": True, "users": []},
        "annotation_schemes": [{**question, "labels": _LABELS}],
    }
    (folder / "config.yaml").write_text(json.dumps(config))
    program = stock.programs("potato-annotation") / "potato"
    command = [str(program), "start", "config.yaml", "--host", "127.0.0.1", "--port", str(port)]
    with (
        (log := folder / "log").open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            while not _is_listening(port):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _race(browser: Browser, moot: str, session: str, path: str, potato: str) -> None:
    pages = {tool: tool.open(browser) for tool in (_MOOT, _POTATO)}
    cookie = settings.SESSION_COOKIE_NAME
    pages[_MOOT].context.add_cookies([{"name": cookie, "value": session, "url": moot}])
    pages[_MOOT].goto(moot + path)
    newcomer: dict[str, str | float | bool] = {"email": "ana", "pass": "a long enough password"}
    pages[_POTATO].request.post(f"{potato}/register", form={"action": "signup", **newcomer})
    pages[_POTATO].goto(potato)
    rounds = [[tool.label(page) for tool, page in pages.items()] for _ in range(_POSTS - 1)]
    for tool, times in zip(pages, np.transpose(rounds[_WARM_UP:]), strict=True):
        middle, high = np.percentile(times, [50, 95])
        print(f"{tool.name}: median {middle:.0f} ms, 95th percentile {high:.0f}")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="moot-benchmark-") as folder:
        bare.write_rows(rated := Path(folder) / "rated.csv", _POSTS)
        with rated.open() as source, (posts := Path(folder) / "posts.csv").open("w") as file:
            csv.writer(file).writerows(row[:2] for row in csv.reader(source))
        session, path = _begin_in_moot(posts)
        with scratch.serving() as moot, _potato(posts) as potato, sync_playwright() as playwright:
            options = [*chromium.QUIET, _ONLY_LOOPBACK]
            browser = playwright.chromium.launch(
                executable_path=chromium.find(playwright), args=options
            )
            _race(browser, moot, session, path, potato)
        (state,) = Path(folder).glob("answers/*/user_state.json")
        theirs = len(json.loads(state.read_text())["instance_id_to_label_to_value"])
        print(f"Labels stored: {Decision.objects.count()} by Moot, and {theirs} by Potato")


if __name__ == "__main__":
    main()
