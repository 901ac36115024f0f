"""Methods by name, searching a collection, and measuring how well that works."""
