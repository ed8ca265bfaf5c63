# All that a node was built from. Sent once, when its inputs are connected.
string node
uint32 format      # of the trace
string version     # of Musher
Entry[] parameters
Entry[] documents  # each file that it read, by path
