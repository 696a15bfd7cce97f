"""Looking things up in stored pages, for a language model or an agent: find, outline and read."""
