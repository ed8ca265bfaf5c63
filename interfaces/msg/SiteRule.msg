# One entry under a site key that has no field of its own in Site, so that a new key needs no new message.
string key        # as in the site file
Zone[] zones      # where it holds; none for the whole site
Figure[] figures
Entry[] names
