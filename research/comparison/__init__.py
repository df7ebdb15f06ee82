"""People against models: on a set of cases, and on InfoNet's seeds."""
