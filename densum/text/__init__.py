"""From text to arrays: sentences, words, languages, noise and vectors."""
