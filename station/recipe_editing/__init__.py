"""Recipe editing: validation, saving, sweep advice, trial measurements, and import and export."""
