"""The options, output and authentication that all commands share."""
