"""A brief: its outline or plan, what a section is asked to be, and joining the sections."""
