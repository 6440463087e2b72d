"""The operator's workspace for production testing."""
