"""What InfoNet's posts say: composed by the built-in generator, or taken from a bank on disk."""

from simulation.engine.texts.bank import Bank, BankError
from simulation.engine.texts.generator import generated
from simulation.engine.texts.protocol import Texts

__all__ = ["Bank", "BankError", "Texts", "generated"]
