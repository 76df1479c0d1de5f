"""Our addition: learning from the model's own summaries, by policy gradient."""
