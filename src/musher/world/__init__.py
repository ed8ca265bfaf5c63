"""Geometry, sites, robot profiles and perception, and the reading of the files that describe them."""
