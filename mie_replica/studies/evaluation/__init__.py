"""`mie evaluate`: the methods on a user's own dataset, under the sound protocol."""
