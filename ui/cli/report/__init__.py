"""The `report` command, its views and their formatting."""
