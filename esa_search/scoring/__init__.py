"""Postings -> term vectors -> texts as weighted terms -> concept scores."""
