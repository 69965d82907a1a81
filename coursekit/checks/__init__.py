"""Calling a function on a case, comparing what it returns, and saying what differs."""
