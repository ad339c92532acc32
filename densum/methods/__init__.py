"""The papers' methods, the baselines, and selection. `registry` lists every method."""
