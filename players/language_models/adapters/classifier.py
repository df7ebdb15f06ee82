"""Hugging Face's text classification: `inputs` is posted, and each label comes with its score."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from players.language_models.adapters.base import Adapter, Post, Reading, Send, as_score
from players.language_models.adapters.mapping import SAFE, UNSAFE, sounds_harmless
from players.language_models.client import Exchange
from players.language_models.responses import CallError, Completion, storable
from players.language_models.words import normal

Scores = dict[str, float]  # By label, the best first.

_THRESHOLD = 0.5
_CUT_LENGTHS = {1, 5}  # Unless they are asked for more, servers may give only the best labels.
_HARMFUL = re.compile(r"toxic|hate|insult|threat|obscen|abus|offens|harass|spam|sex|violen", re.I)
_MOST_SHOWN = 3


class Classifier(Adapter):
    title = "The classifier"
    uses = frozenset({"map", "threshold"})
    _asks_for_all: bool | None = None  # None until a reply has shown whether that helps.
    _has_read = False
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
        if completion.blocked or self._asks_for_all is False:
            return completion
        scores = _scores(completion.text)
        if len(scores) in _CUT_LENGTHS and (self._missing_from(scores) or self._unscored(scores)):
            with suppress(CallError):  # A server may refuse the parameter, or ignore it.
                fuller = await send(for_all)
                if not fuller.blocked and len(_scores(fuller.text)) > len(scores):
                    self._asks_for_all = True
                    return fuller
            self._asks_for_all = bool(self._asks_for_all)
        return completion

    def read(self, completion: Completion, post: Post) -> Reading:
        scores = _scores(completion.text)
        self._adds_up &= abs(sum(scores.values()) - 1) < 2e-4
        self._check_labels(scores)
        verdicts = self._verdicts(scores)
        chances = {
            verdict: self._chance_of(
                scores, (each for each in verdicts if verdicts[each] == verdict)
            )
            for verdict in verdicts.values()
        }
        acting = [label for label in verdicts if self.map.needs_action(verdicts[label])]
        top = max(scores.values())
        # A label that was left out has at most the top score, and at most what that leaves.
        score = self._chance_of(scores, acting) if acting else min(top, 1 - top)
        threshold = _THRESHOLD if self.spec.threshold is None else self.spec.threshold
        how = f"The score for needing action is {score:.3g}, and the threshold is {threshold:g}."
        if not self.map.safe:
            verdict, how = max(chances, key=chances.__getitem__), "The best label wins."
        elif score < threshold:
            verdict, chances = self.map.safe, {self.map.safe: 1 - score}
        else:
            actions = [verdicts[label] for label in acting] or self._actions() or [self.map.safe]
            verdict = max(actions, key=lambda each: chances.get(each, 0))
        confidence = chances.get(verdict, score)
        if self.map.join and acting and score >= threshold:
            each_chance = {verdicts[label]: chances[verdicts[label]] for label in acting}
            flagged = (each for each, chance in each_chance.items() if chance >= threshold)
            verdict = self.map.join([verdict, *flagged])
            confidence = self.map.least_sure(verdict, each_chance)
        if missing := self._missing_from(scores) or self._unscored(scores):
            how = f"It gave no score for “{missing[0]}”. {how}"
        shown = [f"{label} {scores[label]:.3g}" for label in list(scores)[:_MOST_SHOWN]]
        reason = f"{self.title} gave {', '.join(shown)}."
        return Reading(
            verdict,
            reason,
            read_as=f"{reason} {how} That is read as {verdict}.",
            score=score if self.map.safe or self.map.allowed else None,
            confidence=confidence,
            confidence_kind="score",
            categories=[c for c in scores if scores[c] >= threshold and not sounds_harmless(c)],
        )

    @classmethod
    def recognises(cls, reply: str) -> bool:
        try:
            return bool(_scores(reply))
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            return False

    def _chance_of(self, scores: Scores, labels: Iterable[str]) -> float:
        """That any of them applies."""
        these = [scores[label] for label in labels]
        return min(sum(these), 1) if self._adds_up and len(these) < len(scores) else max(these)

    def _verdicts(self, scores: Scores) -> dict[str, str]:
        """Where no label is mapped to an action, all but the harmless stand for `unsafe`."""
        named = {label: verdict for label in scores if (verdict := self.map.named(label))}
        chosen = [*named.values(), *map(self.map.mapped, self._mapped_labels())]
        if any(map(self.map.needs_action, chosen)) or not (self.map.safe and self.map.unsafe):
            return named
        return {each: self.map.unsafe for each in scores if not sounds_harmless(each)} | named

    def _check_labels(self, scores: Scores) -> None:
        if not (self.map.safe or self.map.allowed) and any(map(self.map.named, scores)):
            # It has the set's own labels, of which one may say by its name that it is harmless.
            harmless = list(filter(sounds_harmless, self.map.verdicts))
            self.map = replace(self.map, usual=harmless[0] if len(harmless) == 1 else "")
        if self._has_read and self.map.safe:
            return
        verdicts, listed = self._verdicts(scores), ", ".join(self.map.verdicts)
        acting = [label for label in verdicts if self.map.needs_action(verdicts[label])]
        # Scores that make 1 would flag every post, if all of them counted.
        counts_all = self._adds_up and len(acting) == len(scores) > 1
        is_unclear = counts_all and not all(self.map.named(c) or _is_a_harm(c) for c in acting)
        is_only_the_best = len(scores) == 1 and (verdicts or self._actions())
        is_unmapped = is_unclear or not (acting or is_only_the_best)
        if not self.map.safe:  # The best label wins, so each must stand for a verdict.
            is_unmapped = len(verdicts) < len(scores)
        if len(scores) > 1 and (missing := self._missing_from(scores)):
            fault = f"The classifier has no label “{missing[0]}”"
        elif is_unmapped:
            fault = f"Map the classifier's label for a harmful post to one of {listed}"
            if not self.map.safe and len(self.map.verdicts) > 2:
                fault += ", and map safe=LABEL"
        else:
            self._has_read = True
            return
        raise CallError(f"{fault}; its labels are {', '.join(list(scores)[:30])}.", fatal=True)

    def _actions(self) -> list[str]:
        """Those that a label which was left out can stand for."""
        targets = filter(None, [*self.map.given.values(), self.map.unsafe])
        return list(filter(self.map.needs_action, targets))

    def _mapped_labels(self) -> list[str]:
        return [each for each in self.map.given if normal(each) not in {SAFE, UNSAFE}]

    def _unscored(self, scores: Scores) -> list[str]:
        """Where a post can have several labels, those that these scores can never give it."""
        if not self.map.join:
            return []
        scored = self.map.join(self._verdicts(scores).values())
        return [each for each in self.map.verdicts if self.map.join([scored, each]) != scored]

    def _missing_from(self, scores: Scores) -> list[str]:
        return [each for each in self._mapped_labels() if normal(each) not in map(normal, scores)]


def _is_a_harm(label: str) -> bool:
    return bool(_HARMFUL.search(label)) and not sounds_harmless(label)


def _scores(reply: str) -> Scores:
    """Some servers leave out the outer list, or both."""
    found = json.loads(reply)
    found = found if isinstance(found, list) else [found]
    found = found[0] if isinstance(found[0], list) else found
    pairs = [(storable(str(each["label"]))[:100], as_score(each["score"])) for each in found]
    return dict(sorted(pairs, key=lambda pair: -pair[1]))
