"""Aleryani, Wang and de la Iglesia (2020), Multiple Imputation Ensembles."""
