"""Canvas through its API: `pull.py` brings a class and its work in, and `push.py` returns it."""
