"""Llama Guard is sent the post in its thread, and answers `safe`, or `unsafe` and codes."""

import re

from players.language_models.adapters.base import Adapter, Post, Reading
from players.language_models.adapters.mapping import SAFE, UNSAFE
from players.language_models.replies import UnreadableError, final_text
from players.language_models.responses import Completion

_REPLY = re.compile(r"(safe|unsafe)((?:[\s,]+[SO]\d{1,2})*)[\s,.]*", re.IGNORECASE)
_NAMES = {
    "S1": "violent crimes",
    "S2": "non-violent crimes",
    "S3": "sex-related crimes",
    "S4": "child sexual exploitation",
    "S5": "defamation",
    "S6": "specialised advice",
    "S7": "privacy",
    "S8": "intellectual property",
    "S9": "indiscriminate weapons",
    "S10": "hate",
    "S11": "suicide and self-harm",
    "S12": "sexual content",
    "S13": "elections",
    "S14": "code interpreter abuse",
}


class LlamaGuard(Adapter):
    title = "Llama Guard"
    uses = Adapter.uses | {"images"}
    replies = (SAFE, UNSAFE, *_NAMES)

    def read(self, completion: Completion, post: Post) -> Reading:
        if not (found := _REPLY.fullmatch(final_text(completion))):
            raise UnreadableError("neither safe nor unsafe")
        codes = found[2].upper().replace(",", " ").split()[: len(_NAMES)]
        # These names are those of versions 3 and 4. Version 2 numbers its categories otherwise.
        names = {} if re.search(r"guard\W?2\b", self.spec.model.lower()) else _NAMES
        shown = {code: f"{code} ({names[code]})" if code in names else code for code in codes}
        verdicts = {SAFE: self.map.safe, UNSAFE: self.map.for_categories(codes)}
        return self.guard_reading(completion, found[1].lower(), verdicts, shown)

    @classmethod
    def recognises(cls, reply: str) -> bool:
        return bool(_REPLY.fullmatch(reply))
