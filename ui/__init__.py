"""The command line and the windows."""
