"""The data model: recipes, takes, verdicts, serials, shifts and yields."""
