"""Each study as data: its tables, grid, protocol, published numbers and claims."""
