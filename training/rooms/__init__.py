"""Calibration rooms, where a team votes on a case and discusses it."""
