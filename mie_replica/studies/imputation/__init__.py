"""`mie impute`: the page that shows what was filled in."""
