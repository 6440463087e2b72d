"""The data types and cross-validation that all judging methods share."""
