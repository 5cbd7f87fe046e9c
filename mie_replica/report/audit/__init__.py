"""The report of the audit."""
