"""Web research that shows its receipts."""
