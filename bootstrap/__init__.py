"""What ./musher does before Musher can run. It uses the standard library of Python 3.9 alone."""
