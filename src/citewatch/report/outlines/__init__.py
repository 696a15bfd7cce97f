"""What the terminal, plain text and Markdown say about each kind of result."""
