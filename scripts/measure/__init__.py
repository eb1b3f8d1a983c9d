"""The measurements of performance.py. Each runs in an empty workspace of its own."""
