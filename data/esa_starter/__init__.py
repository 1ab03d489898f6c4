"""The word counts of the starter knowledge base. CREDITS.md has their sources and licences."""
