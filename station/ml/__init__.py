"""The back-propagation network and its optimisers."""
