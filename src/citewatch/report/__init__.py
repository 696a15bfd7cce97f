"""All that people see of a result. `formats` is the way in."""
