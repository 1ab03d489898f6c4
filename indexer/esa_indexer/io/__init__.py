"""Bytes into text, and text into rows, as people and spreadsheets save them."""
