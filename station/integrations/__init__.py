"""Interfaces to a PLC, a test executive and an MES."""
