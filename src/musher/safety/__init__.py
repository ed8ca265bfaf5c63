"""The guard, which passes, slows or stops every command. It trusts no part of Musher above it."""
