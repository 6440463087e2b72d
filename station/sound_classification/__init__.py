"""Sound classification: feature extraction, feature ranking and classifiers."""
