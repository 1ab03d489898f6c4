"""What a person needs around a result: a title to start from, the words behind it, and a scale for its score."""
