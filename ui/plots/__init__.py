"""Plots and charts that the workspaces and reports share."""
