"""Imports tables and set files in five stages: read, map, check, write, report (`importer`)."""
