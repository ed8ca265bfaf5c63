string id
string text   # exactly as the model wrote it
string error  # why there is no text, or empty
float64 seconds
uint32 tokens
uint32 prompt_tokens  # the part of tokens that was read
