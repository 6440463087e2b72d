"""Screenshot views, one module per workspace. Modules are discovered automatically."""
