# A speech act between INTERRaP's components: bbc, pbc and cc.
float64 time
string sender
string receiver
string says  # accept, command, demand, inform, modify, propose or reject
string subject
Reason[] reasons         # in a demand to the cc, the threats
string[] steps           # of a joint plan
Proposal[] behaviours    # to start
RouteRequest[] requests  # handed up
Route[] routes           # handed down
