"""Classification by concept vectors: from label names, or from examples."""
