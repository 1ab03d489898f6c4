"""Any Whoosh index as a knowledge base: where it is, which fields count, and its concepts' postings."""
