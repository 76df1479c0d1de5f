"""From files of articles and summaries to batches."""
