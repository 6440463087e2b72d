"""Builders that convert query results to the charts and tables shared by the window and reports."""
