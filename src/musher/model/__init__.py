"""Language models: the one client, its node, and a local server."""
