"""Relatedness across languages, over the concepts that two indexes share."""
