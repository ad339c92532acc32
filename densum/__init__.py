"""Extractive summaries of document sets."""
