# Whether what has been added to the site is on the disk.
uint32 version  # of the additions
string trouble  # why not, or empty
