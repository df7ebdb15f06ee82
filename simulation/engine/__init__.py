"""InfoNet in NumPy, with no Django import. The names here are its public ones."""

from simulation.engine.adversaries.moves import Alert, Move
from simulation.engine.describing import as_data, as_text
from simulation.engine.detectors import DETECTORS
from simulation.engine.detectors.protocol import Answer, Detector
from simulation.engine.episode import Episode, FlagError
from simulation.engine.messages import Flag
from simulation.engine.observation import Observation
from simulation.engine.parameters import PRESETS, ParameterError, Parameters, preset
from simulation.engine.playing import Record, play
from simulation.engine.scoring import Result
from simulation.engine.vocabulary import ROLES
from simulation.engine.world.events import Events
from simulation.engine.world.tactics import TACTICS

__all__ = [
    "DETECTORS",
    "PRESETS",
    "ROLES",
    "TACTICS",
    "Alert",
    "Answer",
    "Detector",
    "Episode",
    "Events",
    "Flag",
    "FlagError",
    "Move",
    "Observation",
    "ParameterError",
    "Parameters",
    "Record",
    "Result",
    "as_data",
    "as_text",
    "play",
    "preset",
]
