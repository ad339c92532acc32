"""Files into records, with no Spark: the job and `densum preview` share these parsers."""
