"""The base class of Moot's commands, and the address that they print."""
