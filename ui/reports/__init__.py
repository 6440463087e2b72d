"""Charts, tables and PDF reports of the quality figures."""
