# One part of an AgentSpeak term. A term is a list of these: its outermost part, then each of the terms inside it.
uint8 NUMBER=0
uint8 STRING=1
uint8 STRUCTURE=2   # an atom, or a name with arguments
uint8 ANNOTATED=3   # a structure, then the list of its annotations
uint8 LIST=4
uint8 OPEN_LIST=5   # its last term is its tail
uint8 VARIABLE=6    # parts with the same number are the same variable
uint8 COLLECTION=7  # a queue's members, or a set's or a map's keys and values in turn
uint8 kind
float64 number
string text   # a string, or the name of a structure, a variable or a kind of collection
uint32 inner  # how many terms are directly inside it
