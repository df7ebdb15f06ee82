"""The graders. Plain Python: a state and an action give the next state and a reward."""
