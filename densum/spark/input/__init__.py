"""From files, tables and DataFrames to one DataFrame of records."""
