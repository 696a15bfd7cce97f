"""Reading a text that someone else wrote, to audit its citations."""
