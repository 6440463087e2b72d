"""Sign-in and user management."""
