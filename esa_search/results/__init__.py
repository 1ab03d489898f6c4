"""The values that users get, and how they display."""
