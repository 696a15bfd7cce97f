"""From reviewed passages to claims."""
