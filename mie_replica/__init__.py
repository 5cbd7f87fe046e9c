"""Multiple Imputation Ensembles, replicated on real R and real Weka."""
