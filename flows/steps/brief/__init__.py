"""The steps that a brief adds to the loop."""
