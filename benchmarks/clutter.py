"""How well the article is found in pasted pages, and how much of a clean article is skipped.

python -m benchmarks.clutter pages PAGES [tune]   words kept, on the "test" publishers
python -m benchmarks.clutter summaries PAGES      summaries free of clutter; this loads the model
python -m benchmarks.clutter speed PAGES          CPU time for a usual paste, and for larger ones
python -m benchmarks.clutter clean ARTICLES       words skipped in the first 2,000 rows
"""

import sys
import time
from collections import Counter
from itertools import groupby, islice
from pathlib import Path
from statistics import median

import pgn
from benchmarks.pasted_pages import is_article, read_pages, runs
from pgn.io.rows import read_rows
from pgn.text.cleaning import clean
from pgn.text.clutter import blank_out, find_clutter
from pgn.text.clutter.lines import split_lines

# A summary has clutter once it copies this many words in a row from outside the article.
_COPIED_RUN = 3


def pages(path: Path, part: str = "test") -> None:
    words: Counter[str] = Counter()
    examples = read_pages(path, part)
    for page in examples:
        prose = blank_out(page.text, find_clutter(page.text))
        lines, article = split_lines(prose), page.article_runs()
        read = {run for line in lines for run in runs(line.text)}
        for paragraph in page.paragraphs:
            own = runs(paragraph)
            words["article"] += len(paragraph.split())
            words["kept"] += len(paragraph.split()) * sum(run in read for run in own) / len(own)
        words["read"] += sum(line.length for line in lines)
        words["stray"] += sum(line.length for line in lines if not is_article(line.text, article))
        words["openings"] += is_article(lines[0].text, set(runs(page.paragraphs[0])))
    print(f"article's words kept: {words['kept'] / words['article']:.1%}")
    print(f"clutter among the words read: {words['stray'] / words['read']:.1%}")
    print(f"reading starts at the first paragraph: {words['openings']} of {len(examples)}")


def summaries(path: Path, part: str = "test") -> None:
    model, examples = pgn.load(), read_pages(path, part)
    for clutter, read in (("skip", "opening"), ("skip", "best"), ("keep", "opening")):
        traces = model.summarize_many([page.text for page in examples], clutter=clutter, read=read)
        free = sum(
            not _has_clutter(trace, page.article_runs())
            for trace, page in zip(traces, examples, strict=True)
        )
        print(f"clutter={clutter}, read={read}: {free} of {len(examples)} summaries are free of it")


def _has_clutter(trace: pgn.Trace, article: set[tuple[str, ...]]) -> bool:
    strays = [line for line in split_lines(trace.text) if not is_article(line.text, article)]
    sources = [
        trace.source[token.source_index].start if token.origin == "copied" else -1
        for token in trace.tokens
        if token.source_index is not None and any(map(str.isalnum, token.text))
    ]
    is_stray = (any(line.start <= start < line.end for line in strays) for start in sources)
    return any(stray and len([*run]) >= _COPIED_RUN for stray, run in groupby(is_stray))


def speed(path: Path) -> None:
    def milliseconds(text: str) -> float:
        start = time.process_time()
        find_clutter(text)
        return 1000 * (time.process_time() - start)

    texts = [page.text for part in ("tune", "test") for page in read_pages(path, part)]
    times = [min(milliseconds(text) for _ in range(3)) for text in texts]
    print(f"a page: median {median(times):.1f} ms, most {max(times):.1f} ms")
    for size in (25_000, 50_000, 100_000, 200_000):
        print(f"{size:,} characters: {milliseconds(chr(10).join(texts)[:size]):.0f} ms")


def clean_articles(path: Path) -> None:
    total, skipped = 0, Counter[str]()
    for row in islice(read_rows(path, "article"), 2000):
        text = clean(row["article"]).text if isinstance(row, dict) else ""
        total += len(text.split())
        for start, end, kind in find_clutter(text):
            skipped[kind] += len(text[start:end].split())
    print(f"skipped, the headline aside: {(skipped.total() - skipped['headline']) / total:.2%}")
    print(", ".join(f"{kind} {count / total:.2%}" for kind, count in skipped.most_common()))


if __name__ == "__main__":
    command, file, *rest = sys.argv[1:]
    commands = {"pages": pages, "summaries": summaries, "speed": speed, "clean": clean_articles}
    commands[command](Path(file), *rest)
