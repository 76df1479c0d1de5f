"""What `pgn analyze` found, as one HTML file with the inspector in it."""

from pgn import Trace
from pgn.evaluation.analysis import Analysis
from pgn.evaluation.measures import MEASURES

from .export import filled, offline_view, template


def report_html(analysis: Analysis) -> str:
    plots = [
        {"name": name} | {key: value for key, value in measure._asdict().items() if key != "of"}
        for name, measure in MEASURES.items()
    ]
    views = [
        {
            row: offline_view(Trace.from_json(trace), with_findings=True)
            for row, trace in own.items()
        }
        for own in analysis.traces
    ]
    page = template("report/report.js", "How the summaries were put together", "report/report.css")
    return filled(page, {**analysis.figures, "plots": plots, "views": views})
