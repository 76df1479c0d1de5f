"""Serves the page, on a laptop or a Space: `python app.py` is `pgn serve`."""

import sys

from pgn.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "serve")
    main()
