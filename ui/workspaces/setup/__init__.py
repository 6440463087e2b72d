"""The set-up workspace: calibration, users, integrations and diagnostics."""
