"""The Qt application, theme, language, settings and worker thread."""
