"""The safety envelope. It trusts the sensors and the site, and no other part of Musher."""
