"""The site: its bounds, maps, forbidden areas and places, and the files that describe them."""
