"""Measures meshpack beside its peers; `make bench` runs it."""
