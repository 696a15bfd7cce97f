"""Order, mapping, retries and artifacts. Flows load and save, and hand plain records to tasks."""
