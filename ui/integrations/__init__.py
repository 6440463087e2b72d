"""The window's pages and indicators for the PLC, test executive and MES integrations."""
