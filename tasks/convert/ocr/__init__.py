"""Pictures of pages to words in their places, with the extra `ocr`."""
