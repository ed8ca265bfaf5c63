"""Reading the files that users write, and storing files so that nothing is lost."""
