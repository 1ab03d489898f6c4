"""The words nearest to a text, and the concepts nearest to a concept."""
