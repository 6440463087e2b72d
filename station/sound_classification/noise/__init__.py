"""Classification of the ambient noise that invalidated a take."""
