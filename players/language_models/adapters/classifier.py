"""Hugging Face's text classification: `inputs` is posted, and each label comes with its score."""

import json
from contextlib import suppress

from players.language_models.adapters.base import Adapter, Post, Reading, Send, as_score
from players.language_models.adapters.mapping import SAFE, UNSAFE, sounds_harmless
from players.language_models.client import Exchange
from players.language_models.responses import CallError, Completion, storable
from players.language_models.words import normal

_THRESHOLD = 0.5
_CUT_LENGTHS = {1, 5}  # Unless they are asked for more, servers may give only the best labels.
_MOST_SHOWN = 3


class Classifier(Adapter):
    title = "The classifier"
    uses = frozenset({"map", "threshold"})
    _asks_for_all: bool | None = None  # None until a reply has shown whether that is needed.
    _is_checked = False
    _adds_up = True  # Every reply's scores have made 1, so the labels exclude one another.

    def check(self) -> None:
        """Its labels are not known before the first call."""
        targets = set(self.map.given.values())
        if not self.map.safe and (self.spec.threshold is not None or len(targets) == 1):
            raise self.refusal(
                "Say which label a post gets under the threshold: map safe=LABEL, where LABEL is "
                f"one of: {', '.join(self.map.verdicts)}."
            )

    async def ask(self, send: Send, post: Post) -> Completion:
        plain = Exchange("", {"inputs": post.text}, self.recognises)
        for_all = Exchange("", {**plain.body, "parameters": {"top_k": 1000}}, self.recognises)
        if self._asks_for_all:
            return await send(for_all)
        completion = await send(plain)
        if self._asks_for_all is None and self.recognises(completion.text):
            scores = _scores(completion.text)
            if len(scores) in _CUT_LENGTHS and self._missing_from(scores):
                with suppress(CallError):  # A server may refuse the parameter, or ignore it.
                    fuller = await send(for_all)
                    if self.recognises(fuller.text) and len(_scores(fuller.text)) > len(scores):
                        self._asks_for_all = True
                        return fuller
                self._asks_for_all = bool(self._asks_for_all)
        return completion

    def read(self, completion: Completion, post: Post) -> Reading:
        scores, reply_map = _scores(completion.text), self.map
        self._adds_up &= abs(sum(scores.values()) - 1) < 0.002
        verdicts = self._verdicts(scores)
        if not self._is_checked:
            self._check_labels(scores, verdicts)
        together = (lambda each: min(sum(each), 1)) if self._adds_up else max
        chances = {
            verdict: together([scores[label] for label in verdicts if verdicts[label] == verdict])
            for verdict in verdicts.values()
        }
        acting = {each: chances[each] for each in chances if reply_map.needs_action(each)}
        threshold = _THRESHOLD if self.spec.threshold is None else self.spec.threshold
        top, score = max(scores.values()), None
        if not reply_map.safe:  # Nothing says which labels are harmless, so the best one wins.
            verdict = max(chances, key=chances.__getitem__)
            confidence = chances[verdict]
            score = together([0, *acting.values()]) if reply_map.allowed else None
        else:
            # A label that was left out has at most the top score, and at most what that leaves.
            score = together(acting.values()) if acting else min(top, 1 - top)
            verdict, confidence = reply_map.safe, 1 - score
            if score >= threshold:
                acting = acting or {self._implied() or reply_map.safe: score}
                verdict = max(acting, key=acting.__getitem__)
                confidence = acting[verdict]
        shown = [f"{label} {scores[label]:.3g}" for label in list(scores)[:_MOST_SHOWN]]
        reason = f"{self.title} gave {', '.join(shown)}."
        how = "" if score is None else f" The score for needing action is {score:.3g}"
        how += f", and the threshold is {threshold:g}." if reply_map.safe else "." * bool(how)
        over = [each for each in scores if scores[each] >= threshold and not sounds_harmless(each)]
        read_as = f"{reason}{how} That is read as {verdict}."
        return Reading(verdict, reason, read_as, score, confidence, "score", over)

    @classmethod
    def recognises(cls, reply: str) -> bool:
        try:
            return bool(_scores(reply))
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            return False

    def _verdicts(self, scores: dict[str, float]) -> dict[str, str]:
        """Where no label is mapped to an action, each that names a harm stands for `unsafe`."""
        reply_map = self.map
        named = {label: verdict for label in scores if (verdict := reply_map.named(label))}
        chosen = [*named.values(), *map(reply_map.mapped, self._mapped_labels())]
        if any(map(reply_map.needs_action, chosen)) or not (reply_map.safe and reply_map.unsafe):
            return named
        guessed = {each: reply_map.unsafe for each in scores if not sounds_harmless(each)}
        return guessed | named

    def _check_labels(self, scores: dict[str, float], verdicts: dict[str, str]) -> None:
        has = f"Its labels are: {', '.join(list(scores)[:30])}."
        acting = [label for label in verdicts if self.map.needs_action(verdicts[label])]
        if len(scores) > 1 and (missing := self._missing_from(scores)):
            raise CallError(f"The classifier has no label “{missing[0]}”. {has}", fatal=True)
        is_top_only = len(scores) == 1 and self.map.safe and (verdicts or self._implied())
        # Scores that make 1 would flag every post, if all of them counted.
        flags_all = self.map.safe and self._adds_up and len(acting) == len(scores) > 1
        if flags_all or not (acting or is_top_only):
            raise CallError(
                "Map the classifier's label for a harmful post to one of: "
                f"{', '.join(self.map.verdicts)}. {has}",
                fatal=True,
            )
        self._is_checked = bool(self.map.safe)

    def _implied(self) -> str:
        """The action that a label which was left out stands for."""
        targets = [*self.map.given.values(), self.map.unsafe]
        return next((each for each in targets if each and self.map.needs_action(each)), "")

    def _mapped_labels(self) -> list[str]:
        return [each for each in self.map.given if normal(each) not in {SAFE, UNSAFE}]

    def _missing_from(self, scores: dict[str, float]) -> list[str]:
        return [each for each in self._mapped_labels() if normal(each) not in map(normal, scores)]


def _scores(reply: str) -> dict[str, float]:
    """The best first. Some servers leave out the outer list, or both."""
    found = json.loads(reply)
    found = found if isinstance(found, list) else [found]
    found = found[0] if isinstance(found[0], list) else found
    pairs = [(storable(str(each["label"]))[:100], as_score(each["score"])) for each in found]
    return dict(sorted(pairs, key=lambda pair: -pair[1]))
