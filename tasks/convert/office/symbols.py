"""Characters of Symbol, Wingdings and the like, which are stored by their place in the font."""

FONTS = ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")
_PRIVATE = 0xF000
# The micro sign and the boxes, as they are typed.
_AS_TYPED = str.maketrans("μ🗸🗴🗶🗹🗷🗵🞎", "µ✓✗✗☑☒☒☐")


def in_font(text: str, font: str) -> str:
    if font not in FONTS:
        return text
    from mammoth.docx.dingbats import dingbats

    codes = (ord(each) - _PRIVATE if ord(each) >> 8 == _PRIVATE >> 8 else ord(each) for each in text)
    return "".join(chr(dingbats.get((font, code), code)) for code in codes).translate(_AS_TYPED)
