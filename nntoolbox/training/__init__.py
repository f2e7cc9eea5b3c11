"""One loop that stops, validates and records, and one small rule for each trainer."""
