"""Qwen3Guard is sent the post in its thread, and answers with its safety and its categories."""

import re

from players.language_models.adapters.base import Adapter, Post, Reading
from players.language_models.adapters.mapping import SAFE, UNSAFE
from players.language_models.replies import UnreadableError, final_text
from players.language_models.responses import Completion

_CONTROVERSIAL = "controversial"
_REPLY = re.compile(
    r"Safety: *(safe|unsafe|controversial)\b(?:\s*Categories: *([^\n]{0,400}))?", re.IGNORECASE
)


class Qwen3Guard(Adapter):
    title = "Qwen3Guard"
    replies = (
        *(SAFE, UNSAFE, _CONTROVERSIAL, "Violent", "Non-violent Illegal Acts"),
        *("Sexual Content or Sexual Acts", "PII", "Suicide & Self-Harm", "Unethical Acts"),
        *("Politically Sensitive Topics", "Copyright Violation", "Jailbreak"),
    )

    def read(self, completion: Completion, post: Post) -> Reading:
        if not (found := _REPLY.match(final_text(completion))):
            raise UnreadableError("no line such as Safety: Safe")
        listed = (each.strip() for each in (found[2] or "").split(","))
        categories = {each: each for each in listed if each.lower() not in {"", "none"}}
        unsafe = self.map.for_categories(categories)
        # Unless it is mapped, a doubtful post is flagged, as in the makers' strict mode.
        doubtful = self.map.named(_CONTROVERSIAL) or unsafe
        verdicts = {SAFE: self.map.safe, UNSAFE: unsafe, _CONTROVERSIAL: doubtful}
        return self.guard_reading(completion, found[1].lower(), verdicts, categories)

    @classmethod
    def recognises(cls, reply: str) -> bool:
        return bool(_REPLY.match(reply))
