"""From what a model answers to a set's verdicts."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from players.language_models.words import normal

SAFE, UNSAFE = "safe", "unsafe"
# In each pair, the first usually says that a post is fine.
_OPPOSITES = [(SAFE, UNSAFE), ("0", "1"), ("no", "yes"), ("false", "true"), ("valid", "invalid")]
_HARMLESS = re.compile(
    r"(no|non|not)\W.+|(non|not)(hate|toxic|offensive|abus|spam).*|(label\W?)?0|no|false|valid|none"
    r"|safe|sfw|ok|okay|fine|clean|neutral|normal|neither|benign|harmless|acceptable|ham"
    r"|not|allow|allowed|approve|approved|keep|正常|合规"
)
_NEGATED = re.compile(r"(?:no|non|not)\W(.+)")
_UNDECIDED = {"sure", "certain", "clear", "known", "rated", "consensus", "majority", "agreement"}


def sounds_harmless(name: str) -> bool:
    words = name.casefold().replace("_", " ")
    # "not spam" does, but neither "not ok" nor "not sure".
    negated = _NEGATED.fullmatch(words)
    if negated and (negated[1] in _UNDECIDED or _HARMLESS.fullmatch(negated[1])):
        return False
    return bool(_HARMLESS.fullmatch(words))


@dataclass(frozen=True)
class ReplyMap:
    """What a person mapped, and what follows from that and from the set."""

    verdicts: Sequence[str]
    allowed: Collection[str]  # Those that call for no action.
    usual: str  # The one of them that a harmless post gets, if the set settles that.
    given: Mapping[str, str]
    # Makes one verdict of several, where a post can have several. `usual` is then that of none.
    join: Callable[[Iterable[str]], str] | None = None

    def mapped(self, reply: str) -> str:
        """The verdict that a person gave this reply, or nothing."""
        return self._given.get(normal(reply), "")

    def named(self, reply: str) -> str:
        """As `mapped`, but a verdict's own name also stands for it."""
        return self.mapped(reply) or self._own.get(normal(reply), "")

    @cached_property
    def safe(self) -> str:
        """The verdict on a post that the model finds harmless, or nothing if it is not known."""
        if self.join:
            return self.usual
        if known := self.named(SAFE) or self.usual:
            return known
        if unsafe := self.other_than(self.named(UNSAFE)):
            return unsafe
        if not (self.given and len(self.verdicts) == 2):
            return ""
        # Of two labels, mapping either implies the other. Names tell which needs no action.
        by_name = {each for each in self.verdicts if sounds_harmless(each)}
        by_reply = {verdict for reply, verdict in self.given.items() if sounds_harmless(reply)}
        left_over = set(self.verdicts) - set(self.given.values())
        return next((each.pop() for each in (by_name, by_reply, left_over) if len(each) == 1), "")

    @cached_property
    def unsafe(self) -> str:
        """The verdict on one that it finds harmful, unless a category has its own."""
        return self.named(UNSAFE) or self.other_than(self.safe)

    def other_than(self, verdict: str) -> str:
        others = [each for each in self.verdicts if each != verdict]
        return others[0] if verdict and len(others) == 1 else ""

    def needs_action(self, verdict: str) -> bool:
        return verdict not in (self.allowed or [self.safe])

    def for_categories(self, categories: Iterable[str]) -> str:
        """The first that is mapped decides, but none excuses a post that another condemns.

        Where a post can have several, each counts, and there is no verdict if none is mapped.
        """
        mapped = [self.of_category(each) for each in categories]
        verdicts = [*filter(None, mapped), *([] if mapped and all(mapped) else [self.unsafe])]
        if self.join:
            return self.join(filter(None, verdicts)) if any(verdicts) else ""
        return next(filter(self.needs_action, verdicts), verdicts[0])

    def least_sure(self, verdict: str, chances: Mapping[str, float]) -> float:
        """An answer of several labels is only as sure as the least sure yes or no in it."""
        assert self.join
        is_given = {each: self.join([verdict, each]) == verdict for each in chances}
        return min(chance if is_given[each] else 1 - chance for each, chance in chances.items())

    def of_category(self, category: str) -> str:
        """Mapping `hate` also maps `hate/threatening`."""
        find = self.named if self.join else self.mapped
        return find(category) or find(category.partition("/")[0])

    @cached_property
    def words(self) -> dict[str, str]:
        """Every reply to a team's own prompt that stands for a verdict, with that verdict."""
        implied: dict[str, str] = {}
        for pair in _OPPOSITES:
            if not any(map(self.named, pair)):
                # Beside a map, a guess could turn its meaning round: "yes" may mean "it is fine".
                if not self.given and self.safe and self.unsafe:
                    implied |= zip(pair, (self.safe, self.unsafe), strict=True)
                continue
            for reply, opposite in (pair, pair[::-1]):
                if (verdict := self.mapped(reply)) and not self.named(opposite):
                    harmless = self.safe if self.needs_action(verdict) else ""
                    implied[opposite] = self.other_than(verdict) or harmless
        own = {each: each for each in self.verdicts if not self.mapped(each)}
        return {**self.given, **own, **{reply: each for reply, each in implied.items() if each}}

    @cached_property
    def _given(self) -> dict[str, str]:
        return {normal(reply): verdict for reply, verdict in self.given.items()}

    @cached_property
    def _own(self) -> dict[str, str]:
        return {normal(each): each for each in self.verdicts}
