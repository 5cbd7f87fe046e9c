"""Ghorbani and Desmarais (2017), imputation methods for classification over binary data."""
