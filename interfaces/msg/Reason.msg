# Why something was decided, as a code and its particulars.
string cause      # one of the constants in Cause.msg
Entry[] names     # such as partner: alpha
Figure[] figures  # such as gap: 1.2
Ground[] ground   # the parts of the site that it concerns
