"""What nodes say to each other: plain values whose fields are those of the files in interfaces/."""
