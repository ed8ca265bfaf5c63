# A named number, in SI units unless its name says otherwise.
string key
float64 value
