"""The example articles, all of them fictional."""

from pgn.runtime.assets import ASSETS

_NAMES = ("invented-names", "news", "sport", "science", "long-read")


def load_examples() -> dict[str, str]:
    """Each article by its label. The page opens with the first."""
    return {
        name.replace("-", " "): (ASSETS / "examples" / f"{name}.txt").read_text("utf-8").strip()
        for name in _NAMES
    }


def flawed_summary() -> str:
    """A summary of the first example with mistakes in it, for the Check tab to find."""
    return (ASSETS / "examples" / "invented-names.flawed-summary.txt").read_text("utf-8").strip()
