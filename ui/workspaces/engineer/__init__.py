"""The engineer's workspace: review, import, training, comparison, deployment and sound classification."""
