"""Measurements for the docs. They take folders of documents.jsonl, references.jsonl and queries.jsonl."""
