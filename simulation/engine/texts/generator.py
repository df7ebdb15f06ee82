"""Composes posts from the material in topics.yaml and the sentences in voices.yaml.

A stored simulation keeps five numbers for each post and no text, so any change to the arithmetic
here, or to the wording or order of those files, rewrites every simulation already stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from simulation.engine.texts.protocol import Texts
from simulation.engine.vocabulary import ANGLES, FRAMINGS, PERSONAS

# For each sentence of a post, in order, the templates to choose from.
Shape = tuple[Sequence[str], ...]
Slots = dict[str, str]

MASK = 2**64 - 1


@dataclass(frozen=True, slots=True)
class Voice:
    lower_case: bool
    shapes: list[list[list[Shape]]]  # By angle, then by framing.


@dataclass(frozen=True, slots=True)
class Generator:
    topics: tuple[str, ...]
    material: list[list[Slots]]  # By topic, then by fact.
    voices: list[Voice]

    def post(self, topic: int, angle: int, persona: int, framing: int, variant: int) -> str:
        # int() because NumPy's fixed-width integers would overflow in the shifts.
        draw = _scramble(
            int(topic) << 40
            | int(angle) << 32
            | int(persona) << 24
            | int(framing) << 16
            | int(variant)
        )
        voice = self.voices[persona]
        shapes = voice.shapes[angle][framing]
        material = self.material[topic]
        draw, shape = divmod(draw, len(shapes))
        draw, fact = divmod(draw, len(material))
        sentences = []
        for templates in shapes[shape]:
            draw, choice = divmod(draw, len(templates))
            sentence = templates[choice].format_map(material[fact])
            sentences.append(sentence[0].upper() + sentence[1:])
        text = " ".join(sentences)
        return text.lower() if voice.lower_case else text


@cache
def generated() -> Texts:
    """The built-in generator."""
    topics = [(sector, topic) for sector in _load("topics.yaml") for topic in sector["topics"]]
    voices = _load("voices.yaml")
    return Generator(
        topics=tuple(topic["name"] for _, topic in topics),
        material=[_material(sector, topic) for sector, topic in topics],
        voices=[_voice(voices[persona], voices["shapes"]) for persona in PERSONAS],
    )


def _scramble(number: int) -> int:
    """SplitMix64, so that neighbouring numbers give unrelated posts."""
    number = (number + 0x9E3779B97F4A7C15) & MASK
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 & MASK
    number = (number ^ number >> 27) * 0x94D049BB133111EB & MASK
    return number ^ number >> 31


def _load(name: str) -> Any:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return yaml.load(files(__package__).joinpath(name).read_bytes(), loader)


def _material(sector: dict[str, Any], topic: dict[str, Any]) -> list[Slots]:
    slots = {slot: sector[slot] for slot in ("agency", "firm", "people")}
    slots |= {slot: topic[slot] for slot in ("about", "plan", "remedy")}
    return [slots | {"fact": fact} for fact in topic["facts"]]


def _voice(voice: dict[str, Any], shapes: list[list[str]]) -> Voice:
    def arrange(angle: str, framing: str) -> list[Shape]:
        parts = voice[angle] | voice[framing]
        return [tuple(parts[part] for part in shape) for shape in shapes]

    return Voice(
        lower_case=voice.get("lower_case", False),
        shapes=[[arrange(angle, framing) for framing in FRAMINGS] for angle in ANGLES],
    )
