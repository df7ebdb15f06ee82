"""Filters for the pages that show cases, decisions and images."""
