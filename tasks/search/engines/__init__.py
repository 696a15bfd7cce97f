"""The built-in engines. Each says only what is its own: the request, the rows, the errors."""
