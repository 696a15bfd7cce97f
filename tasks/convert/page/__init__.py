"""The steps of reading a web page: parse, lay out as lines, choose the main text, spot walls."""
