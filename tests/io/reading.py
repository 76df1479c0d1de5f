import io

from pgn.io.files import read_stream
from pgn.text.cleaning import clean


def paragraphs(content, name):
    return clean(read_stream(io.BytesIO(content), name)).text.split("\n\n")
