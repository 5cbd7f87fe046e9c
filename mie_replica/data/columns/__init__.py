"""From a Sheet to a Table, and from imputed values back to text."""
