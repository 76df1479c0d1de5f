"""Training targets that are whole, true sentences, built from articles and their highlights."""
