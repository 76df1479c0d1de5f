"""A pointer and a gate over a frozen T5 or BART."""
