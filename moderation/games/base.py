"""All that the rest of Moot may ask about a task."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

from django.db.models import Q

from moderation.games import moves
from moderation.games.keys import Expected, Key, VerdictKey
from moderation.games.moves import Move
from moderation.games.parts.baselines import Baselines
from moderation.games.parts.board import Board
from moderation.games.parts.curation import Curation
from moderation.games.parts.importing import Importing
from moderation.games.parts.prompt import Prompt
from moderation.games.parts.ruling import Rulings
from moderation.models import CaseSet, Episode
from moderation.rules.errors import ErrorKind
from moderation.rules.messages import Action, Observation, State, VerdictAction, VerdictObservation
from moderation.rules.searches import SEARCH_ACTION
from moderation.rules.taxonomy import Taxonomy


class Game:
    """The defaults suit the plainest task: one post, and one verdict from `fixed_verdicts`."""

    description: ClassVar[str]
    fixed_verdicts: ClassVar[tuple[str, ...]] = ()
    # Those of them that leave a post up, which tells over- from under-enforcement.
    allowed_verdicts: ClassVar[tuple[str, ...]] = ()
    # How pages show them. Any other verdict is shown as it is written.
    verdict_names: ClassVar[Mapping[str, str]] = {}
    verdict_noun: ClassVar[str] = "verdict"  # What pages call one.
    key: ClassVar[type[Key]] = VerdictKey

    action: ClassVar[type[Action]] = VerdictAction
    observation: ClassVar[type[Observation]] = VerdictObservation
    state: ClassVar[type[State]] = State
    # The field of the action that holds the verdict.
    verdict_field: ClassVar[str] = "verdict"
    # The action's other fields that `Decision.details` stores. Exports have a column for each.
    detail_fields: ClassVar[tuple[str, ...]] = ()

    # Grades an action. None stands for a reply that could not be read as one.
    move: Callable[[Episode, Any], Move] = staticmethod(moves.move)
    # What the player sees. It must not depend on the key until the rules reveal it.
    observe: Callable[[Episode], Any] = staticmethod(moves.observe)

    # Makes one verdict of any number, even of none. Only where a post can have several.
    join: Callable[[Iterable[str]], str] | None = None

    # A case may have several posts, and each post holds its own key.
    has_queues: ClassVar[bool] = False
    # The verdicts are the set's `labels`, and are shown as they are written.
    has_own_labels: ClassVar[bool] = False
    # A post has metadata of its own, beyond the imported columns that its case also holds.
    has_post_metadata: ClassVar[bool] = False
    # A player can search the precedents, and a case can be published as one.
    can_search: ClassVar[bool] = False
    # Searching is part of the task, even under a policy that has no precedents yet.
    always_offers_search: ClassVar[bool] = False
    # A player cites a clause, and the right verdict under another clause is an error.
    grades_clause: ClassVar[bool] = False

    # The parts, one for each concern. They hold no state.
    baselines: ClassVar[Baselines] = Baselines()
    board: ClassVar[Board] = Board()
    curation: ClassVar[Curation] = Curation()
    importing: ClassVar[Importing] = Importing()
    prompt: ClassVar[Prompt] = Prompt()
    ruling: ClassVar[Rulings] = Rulings()

    def __init__(self, name: str) -> None:
        self.name, self.title = name, name.capitalize()

    def for_set(self, case_set: CaseSet) -> "Game":
        """The variant of this task that the set's settings ask for."""
        return self

    def is_right(self, case_set: CaseSet, verdict: str, expected: str) -> bool:
        """Use this and not `==`, since a key may leave part of an answer open."""
        return bool(verdict) and not self.taxonomy(case_set).classify(verdict, expected)

    def also_right(self, verdict: str, key: str) -> Q:
        """Finds this task's decisions for which `is_right` holds though the columns differ."""
        return Q()

    def parts_of(self, verdict: str) -> list[str]:
        """Those of `verdicts` that apply, according to this answer or key."""
        return [verdict] if verdict else []

    def unknown_in(self, verdict: str) -> list[str]:
        """Those of `verdicts` on which it says nothing."""
        return []

    def counted_under(self, topic: str) -> list[str]:
        """The rows of a tally that a verdict, or a topic from `regrading.graded`, belongs in."""
        return [topic]

    def marks_by_topic(self, topic: str, verdict: str, key: str) -> dict[str, bool]:
        """Whether an answer was right, in each row of a tally that it counts in."""
        return {topic: verdict == key}

    def having(self, column: str, part: str) -> Q:
        """Finds the rows whose verdict has this among its `parts_of`, or is just this."""
        return Q(**{column: part})

    def naming(self, column: str, part: str) -> Q:
        """As `having`, but also finds those that have it among their `unknown_in`."""
        return self.having(column, part)

    def verdicts(self, case_set: CaseSet) -> list[str]:
        """What a decision or a key in this set is one of, or is made of."""
        return list(self.taxonomy(case_set).labels)

    def verdicts_for(self, case_set: CaseSet, metadata: Mapping[str, Any]) -> list[str]:
        """The verdicts that are offered on the post that has this metadata."""
        return self.verdicts(case_set)

    def verdicts_on(self, episode: Episode) -> list[str]:
        """The verdicts that are offered in this episode."""
        return self.verdicts_for(episode.run.case_set, episode.revision.posts[0]["metadata"])

    def verdict_name(self, verdict: str) -> str:
        return self.verdict_names.get(verdict, verdict)

    def expected_in(self, answer_key: dict[str, Any] | None) -> list[Expected]:
        """The right answer on each post of a revision, or none if it has no key."""
        key = self.key.parse(answer_key)
        return key.expected if key else []

    def taxonomy(self, case_set: CaseSet) -> Taxonomy:
        return Taxonomy(self.fixed_verdicts, allowed=self.allowed_verdicts)

    def taxonomy_on(self, episode: Episode) -> Taxonomy:
        """The taxonomy by which this episode is graded."""
        return self.taxonomy(episode.run.case_set)

    def error_in(self, case_set: CaseSet, verdict: str, expected: str) -> ErrorKind | None:
        """The verdict must be valid. None if it is the expected one."""
        return self.taxonomy(case_set).classify(verdict, expected)

    def tells_over_from_under(self, case_set: CaseSet) -> bool:
        """Whether an error can be called over- or under-enforcement."""
        taxonomy = self.taxonomy(case_set)
        return taxonomy.ordinal or bool(taxonomy.allowed)

    def offers_search(self, case_set: CaseSet) -> bool:
        return self.always_offers_search or (
            self.can_search and case_set.policy.precedents.live().exists()
        )

    def grading(self, case_set: CaseSet) -> dict[str, Any]:
        """The settings that an episode copies, so that a later edit never changes its grade."""
        return {}

    def answer(self, verdict: str = "", **fields: Any) -> Action:
        """The action that gives this verdict, or the one in `fields` under `verdict_field`."""
        return self.action.model_validate({self.verdict_field: verdict, **fields})

    def verdict_in(self, action: Action) -> str | None:
        """The reverse of `answer`. It is as the player wrote it, and may be invalid."""
        return getattr(action, self.verdict_field, None)

    def is_complete(self, action: Action) -> bool:
        """False if its verdict leaves open what a player has to decide, which makes it invalid."""
        return True

    def search(self, query: str) -> Action:
        """The action that searches the precedents, in a task that `can_search`."""
        return self.action.model_validate({"action_type": SEARCH_ACTION, "query": query})

    def action_name(self, sent: Mapping[str, Any]) -> str:
        """The search or the verdict in a step's stored action. Empty where there is neither."""
        return sent.get("action_type") or sent.get(self.verdict_field) or ""
