"""Training judges from a store: label import, review, comparison and shadow runs."""
