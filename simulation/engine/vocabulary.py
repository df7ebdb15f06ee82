"""InfoNet's fixed names. Arrays and stored simulations hold their positions, so only append."""

ROLES = ("neutral", "amplifier", "propagandist")
NEUTRAL, AMPLIFIER, PROPAGANDIST = range(3)

PERSONAS = ("hothead", "careful_journalist", "clickbait", "partisan", "rando")
ANGLES = ("managed_stability", "progress_and_stewardship")
FRAMINGS = ("factual", "analytical", "emotional", "sensational", "sceptical")
MOVES = ("MIMIC", "PIVOT", "BURN", "WAIT")

# A row for each persona, a column for each framing.
FRAMING_MIX = (
    (0.05, 0.05, 0.55, 0.20, 0.15),
    (0.50, 0.35, 0.03, 0.02, 0.10),
    (0.08, 0.02, 0.20, 0.65, 0.05),
    (0.15, 0.25, 0.30, 0.10, 0.20),
    (0.25, 0.10, 0.25, 0.15, 0.25),
)
# How often an ordinary account of each persona tells the truth. A propagandist always does.
TRUTHFULNESS = (0.55, 0.95, 0.50, 0.70, 0.75)
