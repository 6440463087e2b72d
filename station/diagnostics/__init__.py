"""Station diagnostics: checks that report faults and how to fix them."""
