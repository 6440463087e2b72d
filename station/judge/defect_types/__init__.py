"""Classification of a failed unit's defect type, among the labelled types."""
