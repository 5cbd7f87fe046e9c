"""The study's factors, under the paper's names."""

RATES = (5, 10, 20, 30, 40, 50)
"""The percent of each record's features that is missing. A scenario is one of these, or 0 for the complete data."""
COMPLETE, BASELINE = "complete", "MD"
IMPUTERS = ("MF", "HD", "MILR", "MIEM")
METHODS = (BASELINE, *IMPUTERS)
LEARNERS = ("NB", "LR", "TAN", "SVM")
FOLDS = 10
RUNS = 10
DATASETS = 14
