"""Domain-independent infrastructure: files, TOML, HDF5, SQLite, logging, errors and jobs."""
