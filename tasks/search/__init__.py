"""Discovery: asking engines, keeping their replies, and reading leads out of them."""
