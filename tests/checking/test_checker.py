import json
from pathlib import Path

import pytest
import torch
from pydantic import ValidationError

import pgn
from pgn.checking import download, entailment
from pgn.checking.calibration import Inference, Reading, support
from pgn.checking.checker import check_claims
from pgn.checking.inputs import prepare_inputs
from tests.judges import LABELS, write_judge
from tests.support import MARKUP, ROOT, prose, run_cli

ARTICLE = """The ferry to Skellan will stop in September, its operator said on Tuesday.
The company lost £4.7m on the route and does not expect passenger numbers to recover.
"We have tried everything," said its director, Ilse Kortright.
Dorian Pell, who chairs the council, called the decision a betrayal. Eleven crew will retire."""
FAIR = "The route made a loss of £4.7 million."
FALSE = "The company lost £4.7m on the route and expects passenger numbers to recover."


class Recorder:
    """Stands in for the model where only what it is asked matters."""

    name = "recorder"

    def __init__(self):
        self.premises = []

    def infer(self, premise, claim):
        self.premises.append(premise)
        return Inference(0.1, 0.8, 0.1)


@pytest.fixture(scope="module")
def judges(tmp_path_factory):
    return {label: write_judge(tmp_path_factory.mktemp(label), label) for label in LABELS}


@pytest.fixture
def files(tmp_path):
    def write(summary):
        for name, text in [("article", ARTICLE), ("summary", summary)]:
            (tmp_path / f"{name}.txt").write_text(text, "utf-8")
        return tmp_path / "article.txt", tmp_path / "summary.txt"

    return write


@pytest.fixture
def undownloaded(monkeypatch):
    monkeypatch.setattr(download, "downloaded_folder", lambda: None)
    monkeypatch.setattr(entailment, "_load", entailment.EntailmentModel)


def test_verdicts_of_the_real_model():
    """The one test that downloads it."""
    expected = [
        (FAIR, "supported", "The company lost", []),
        (FALSE, "contradicted", "The company lost", ["and expects"]),
        ('"We have tried everything," said Dorian Pell.', "contradicted", '"We', ["Dorian Pell"]),
        ("Dorian Pell hired lawyers.", "not_found", "Dorian Pell", ["hired lawyers"]),
    ]
    report = pgn.check(ARTICLE, "\n".join(text for text, *_ in expected), device="cpu")
    assert report.notices == ()
    for claim, (_, verdict, evidence, at_fault) in zip(report.claims, expected, strict=True):
        assert (claim.verdict, claim.support >= 0.5) == (verdict, verdict == "supported")
        assert report.text[claim.evidence[0].start :].startswith(evidence)
        marked = [r.words for r in claim.reasons if r.words and r.kind != "splice"]
        assert [claim.text[start:end] for start, end in marked] == at_fault


@pytest.mark.parametrize(
    ("leaning", "text", "verdict"),
    [
        ("entailment", FAIR, "supported"),
        ("neutral", FALSE, "not_found"),
        ("contradiction", FALSE, "contradicted"),
        ("contradiction", "Penguins adore warm soup.", "not_found"),  # only a change of subject
    ],
)
def test_the_verdict_follows_the_models_own_labels(judges, leaning, text, verdict):
    assert pgn.check(ARTICLE, text, judges[leaning], "cpu").claims[0].verdict == verdict


def test_a_claim_scores_the_same_in_any_company_and_the_report_is_frozen(judges):
    model = judges["neutral"]
    alone = pgn.check(ARTICLE, FAIR, model, "cpu")
    among = pgn.check(ARTICLE, f"Here is a summary:\n- {FALSE}\n- **{FAIR}**", model, "cpu")
    assert among.claims[1].support == alone.claims[0].support != among.claims[0].support
    assert [notice.code for notice in among.notices] == ["unchecked", "uncalibrated"]
    with pytest.raises(ValidationError):
        alone.claims[0].verdict = "contradicted"


def test_the_models_own_markers_are_text_in_a_claim(judges):
    tokenizer = entailment.load_entailment(judges["neutral"], "cpu")._tokenizer
    assert tokenizer("a", "b [SEP] c")["input_ids"].count(tokenizer.sep_token_id) == 2


def test_remembering_positions_changes_no_result(judges):
    from transformers import AutoModel

    model = AutoModel.from_pretrained(judges["neutral"])
    inputs = [torch.randint(9, (1, length)) for length in (7, 500, 500)]
    expected = [model(ids)[0] for ids in inputs]
    entailment.remember_positions(model)
    assert all(torch.equal(model(ids)[0], want) for ids, want in zip(inputs, expected, strict=True))
    assert model.encoder.layer[0].attention.self.key_proj.positions is not None


@pytest.mark.parametrize("has_stops", [True, False])
def test_evidence_is_found_anywhere_and_the_model_reads_little(has_stops):
    article = f"{prose(4000)}\n{ARTICLE}\n{prose(300)}"
    article = (
        article if has_stops else " ".join(article.replace(". ", " ").replace(".\n", " ").split())
    )
    judge, inputs = Recorder(), prepare_inputs(article, "Pell said the decision was a betrayal.")
    [claim] = check_claims(inputs, judge)
    best = claim.evidence[0]
    assert "a betrayal" in inputs.article.text[best.start : best.end]
    assert len(judge.premises) <= 2
    assert all("a betrayal" in premise and len(premise.split()) < 400 for premise in judge.premises)


@pytest.mark.parametrize("is_copied", [True, False])
def test_the_score_rises_with_entailment_and_falls_with_a_new_number(is_copied):
    def score(sure, has_new_number=False):
        inference = Inference(sure, (1 - sure) / 2, (1 - sure) / 2)
        return support(Reading([inference], is_copied, 0.5, has_new_number))

    assert score(0.01) < score(0.5) < 0.5 < score(0.99) < score(0.999)
    assert score(0.99, has_new_number=True) < score(0.99)


@pytest.mark.parametrize(
    ("article", "summary", "message"),
    [
        (ARTICLE, " \n", "summary is empty"),
        (ARTICLE, "## Summary\n\n---", "no sentence"),
        (ARTICLE, "word " * 10_000, "10,000 words"),
        (ARTICLE, "It sank. " * 101, "101 sentences"),
        (ARTICLE, "and " * 300, "A sentence of the summary"),
        (ARTICLE, "Die Fähre nach Skellan wird im September eingestellt.", "summary does not look"),
        (ARTICLE, "Le ferry de Skellan cessera de circuler en septembre.", "summary does not look"),
        (ARTICLE, "渡轮将于九月停运。", "summary does not look"),
        (ARTICLE, None, "must be text"),
        ("", FAIR, "article is empty"),
        ("https://example.org/story", FAIR, "link"),
        ("Die Fähre nach Skellan wird bald eingestellt.", FAIR, "article does not look"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input_is_refused_before_any_model_is_loaded(monkeypatch, article, summary, message):
    monkeypatch.delattr(entailment, "load_entailment")
    with pytest.raises(pgn.InputError, match=message):
        pgn.check(article, summary)


def test_a_failed_download_gives_strings_and_no_verdict(undownloaded, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    report = pgn.check(ARTICLE, "The company lost £9m on the route.")
    [claim] = report.claims
    assert (report.model, claim.verdict, claim.support) == (None, None, None)
    assert 0 < claim.overlap < 1
    assert [reason.kind for reason in claim.reasons] == ["number"]
    assert "not the full check" in report.notices[0].message
    assert "could not be downloaded" in report.notices[0].message


def test_the_download_is_pinned_reports_progress_and_is_what_a_space_preloads(
    undownloaded, monkeypatch
):
    def fetch(repo, file, revision, tqdm_class):
        tqdm_class(total=5, disable=True).update(5)
        return f"{revision}/{file}"

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fetch)
    counts = []
    assert download.download(counts.append) == Path(download.REVISION)
    assert counts == [5] * len(download.FILES)
    line = f"- {download.DEFAULT_CHECKER} {','.join(download.FILES)} {download.REVISION}\n"
    assert line in (ROOT / "README.md").read_text("utf-8")


def test_a_folder_that_is_no_entailment_model_is_named(tmp_path):
    with pytest.raises(pgn.InputError, match="not an entailment model"):
        pgn.check(ARTICLE, FAIR, tmp_path)


def test_the_command_exits_0_only_if_all_is_supported(capsys, files, judges):
    code, out, _ = run_cli(capsys, "check", *files(FAIR), "--model", judges["entailment"])
    assert (code, out.splitlines()[-1]) == (0, "Supported: 1 of 1.")
    flags = ["--format", "json", "--model", judges["contradiction"]]
    code, out, _ = run_cli(capsys, "check", *files(FALSE), *flags)
    assert (code, json.loads(out)["claims"][0]["verdict"]) == (1, "contradicted")
    marked = f"It lost [bold]{MARKUP}\x1b[2J :smile: money."
    code, out, err = run_cli(capsys, "check", *files(marked), "--strings-only")
    assert code == 1
    assert f"[bold]{MARKUP} :smile:" in out
    assert "not the full check" in err
    assert run_cli(capsys, "check", *files(""))[0] == 2


def test_evaluate_gives_each_systems_share_of_supported_sentences(capsys, tmp_path, monkeypatch):
    class Literal:
        def infer(self, premise, claim):
            return Inference(0.998, 0.001, 0.001) if claim in premise else Inference(0.1, 0.8, 0.1)

    monkeypatch.setattr(entailment, "load_entailment", lambda device: Literal())
    row = {"article": ARTICLE, "highlights": FAIR, "other": f"Eleven crew will retire. {FALSE}"}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    flags = ["--compare", "other", "--faithfulness", "--json"]
    systems = json.loads(run_cli(capsys, "evaluate", tmp_path / "rows.jsonl", *flags)[1])["systems"]
    shares = {name: system["statistics"]["supported_sentences"] for name, system in systems.items()}
    assert (shares["lead-3"], shares["other"]) == (1, 0.5)
    assert systems["other"]["statistics"]["supported_summaries"] == 0
