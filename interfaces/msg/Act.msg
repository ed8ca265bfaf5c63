# A speech act between INTERRaP's components: bbc, pbc and cc.
float64 time
string sender
string receiver
string says  # accept, command, demand, inform, modify, propose or reject
string subject
string reason
string[] steps           # of a joint plan, or the threats that call for one
Proposal[] behaviours    # to start
RouteRequest[] requests  # handed up
Route[] routes           # handed down
