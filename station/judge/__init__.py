"""Training of judges on labelled takes, and the verdict on a new take."""
