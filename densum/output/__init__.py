"""What a run writes: its schemas, rows, counts and manifest, and how to open it again."""
