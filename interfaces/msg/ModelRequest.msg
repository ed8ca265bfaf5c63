float64 time
string id
string instructions
string prompt
string schema  # the JSON Schema of the reply, exactly as sent to the server
