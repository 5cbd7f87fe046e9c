"""The methods on a user's own table, under the sound protocol: evaluate, impute, fit and predict."""

# Chosen by benchmarks/own_tables.py; docs/own-data.md has its figures.
DEFAULT_METHOD, DEFAULT_LEARNER = "MICE_Hom", "RF"
