"""The three judgements that every command shares: same subject? same fact? supported?"""
