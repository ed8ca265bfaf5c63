float64 time
string id
string instructions
string prompt
string schema  # the JSON Schema of the reply, exactly as sent to the server
string model   # empty for the usual one
float64 temperature
