"""World, columns, queries, systems and the tick."""
