"""Agreement statistics, in NumPy."""
