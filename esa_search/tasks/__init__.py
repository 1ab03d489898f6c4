"""Uses of concept vectors."""
