"""The web page: live, over a bag, and as a report."""
