"""Formats that are read as the page that they show. Each module has `page(body) -> Markup`."""
