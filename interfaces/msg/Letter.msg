# A message between the agents of a fleet. It is sent again until a greeting from its receiver confirms it.
float64 time
string sender
string receiver
string force        # tell, achieve, askOne, ...; or greeting, whose content lists the goals that the sender has taken on
string content      # an AgentSpeak term
string id
string in_reply_to
float64 life        # when the agent that numbered the letters started; in a greeting, that is the receiver
uint32 number       # in a greeting, of the next letter that is expected
uint32 oldest       # the first number that is still unconfirmed
