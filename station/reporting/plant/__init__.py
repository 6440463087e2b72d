"""Synchronisation of several stations' results to one PostgreSQL database."""
