# Names a message by its content, since ROS messages carry no sequence number.
string topic
uint64 digest  # the 8-byte BLAKE2b of its CDR encoding with zeroed padding, little-endian
