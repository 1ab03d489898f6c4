"""The build: batches -> shards of term counts -> selection -> inverted segments -> commit."""
