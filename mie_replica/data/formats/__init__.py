"""From a file or a DataFrame to a Sheet of text cells."""
