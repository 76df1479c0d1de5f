"""What an editor may do to a sentence: cut it, reword it, and say whom it means.

These rules see only words and punctuation, so they offer more than is grammatical. In training a
parser picks the right edits; the model learns that choice, and the search holds it to the offer.
"""
