"""The site as a function of place and time: what is forbidden then, and the top speed there. One file a rule."""
