"""Missingness, imputers, learners, ensembles and dissimilarity."""
