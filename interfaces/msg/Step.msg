# One step of one node: enough to run it again and compare.
string node
uint32 number    # from 0, since the node started
float64 time
float64 silence  # steady-clock seconds since any input last moved its time on; 0 unless a watchdog woke it
MessageRef[] consumed
MessageRef[] produced
float64 duration  # steady-clock seconds from its trigger to its last output; 0 in the embedded simulator
