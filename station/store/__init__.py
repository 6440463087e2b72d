"""Persistent state: takes, labels, events, recipes, judges, calibrations, users and the index."""
