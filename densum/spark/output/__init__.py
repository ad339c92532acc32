"""Writing a run's tables, counting them and publishing them whole."""
