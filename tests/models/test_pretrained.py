import json
import subprocess
import sys

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import pgn
from pgn.checking.findings import find_problems
from pgn.checkpoints.catalogue import locate
from pgn.checkpoints.config import read_config
from pgn.checkpoints.store import load_checkpoint
from pgn.decoding.article import prepare_article
from pgn.models.pretrained.download import fetch, is_downloaded
from pgn.models.pretrained.losses import align
from pgn.options import Options
from pgn.text.detokenizing import Word
from pgn.text.vocabulary import SPECIALS, START, STOP, UNK
from tests.backbones import FAMILIES, write_articles, write_backbone, write_head
from tests.support import MARKUP, assert_same_trace, example, run_cli, subprocess_environment

TEXT = "Mayor Muñoz opened the “new” bridge 🎉 on Monday.\n\nNASA said it cost $3.5m."
OTHER = "The river rose and the town was flooded."


@pytest.fixture(scope="module", params=FAMILIES)
def folder(request, tmp_path_factory):
    return write_head(tmp_path_factory.mktemp(request.param), request.param)


@pytest.fixture(scope="module")
def summarizer(folder):
    return pgn.load(folder, "cpu")


@pytest.fixture(scope="module")
def checkpoint(folder):
    return load_checkpoint(folder)


def article_for(checkpoint, text, **options):
    return prepare_article(text, checkpoint.vocabulary, 500, Options(**options))


@torch.no_grad()
def last_p_vocab(model, article, words):
    state = model.start([article.source(article.sections[0])], 1, False)
    for word in [START, *words]:
        p_vocab, _, state = model.observe(state, torch.tensor([word]))
    return p_vocab[0]


def test_p_vocab_is_what_transformers_computes(checkpoint):
    import transformers

    name, model = checkpoint.config.model.backbone.name, checkpoint.model
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).eval()
    text = " ".join(example("news").split()[:40])
    ids = transformers.AutoTokenizer.from_pretrained(name)(
        checkpoint.config.model.task_prefix + text, return_tensors="pt"
    ).input_ids
    words = torch.randint(10, 60, (60,), generator=torch.manual_seed(0)).tolist()  # past a regrowth
    logits = theirs(ids, decoder_input_ids=torch.tensor([model.opening + words])).logits[0, -1]

    ours = last_p_vocab(model, article_for(checkpoint, text), [w + len(SPECIALS) for w in words])
    assert ours.sum() == pytest.approx(1)
    config = theirs.config
    spoken = range(4, len(ours) - len(SPECIALS))
    expected = logits[[config.eos_token_id, *spoken]].softmax(-1)
    found = ours[[STOP, *(word + len(SPECIALS) for word in spoken)]]
    assert torch.allclose(found / found.sum(), expected, atol=1e-4)


def test_half_precision_gives_nearly_the_same_words(folder, monkeypatch):
    checkpoint = load_checkpoint(folder)
    article = article_for(checkpoint, TEXT)
    full = last_p_vocab(checkpoint.model, article, article.ids[:3])
    monkeypatch.setattr("pgn.models.network.place", lambda *_: None)  # so it stays on the CPU
    checkpoint.model.prepare_for_decoding(torch.device("cuda"))
    assert checkpoint.model.output.weight.dtype == torch.float16
    assert torch.allclose(last_p_vocab(checkpoint.model, article, article.ids[:3]), full, atol=0.02)


@pytest.mark.parametrize("options", [{}, {"force_p_gen": 0}, {"force_p_gen": 1, "beam_size": 2}])
def test_the_search_runs_on_the_mixture_and_a_replay_agrees(summarizer, options):
    trace = summarizer.summarize(TEXT, **options)
    for token in trace.tokens:
        held = [a for a, s in zip(token.attention, trace.source, strict=True) if s.id == token.id]
        # All of the attention is on the article, so none is on the prefix or a special token.
        assert sum(token.attention) == pytest.approx(1, abs=0.002)
        assert token.p_copy == pytest.approx(sum(held), abs=1e-3)
        mixed = token.p_gen * token.p_vocab + (1 - token.p_gen) * token.p_copy
        assert token.prob == pytest.approx(mixed, abs=1e-5)
        assert token.id not in {UNK, START, STOP}
    assert_same_trace(trace, summarizer.explain(TEXT, [t.id for t in trace.tokens], **options))


def test_articles_in_a_batch_do_not_affect_each_other(folder):
    summarizer = pgn.load(folder, "cpu", precision="float32")  # a graph takes one at a time
    texts = ["A b c d e.", TEXT, OTHER]
    for text, trace in zip(texts, summarizer.summarize_many(texts), strict=True):
        assert_same_trace(trace, summarizer.summarize(text))


def test_hidden_text_reaches_neither_the_pointer_nor_the_backbone(summarizer):
    def explained(secret, **options):
        return summarizer.explain(f"The river rose by {secret} feet today.", "It rose.", **options)

    assert_same_trace(explained(7, hide=[(17, 19)]), explained(9, hide=[(17, 19)]))
    assert explained(7).tokens[-1].p_vocab != explained(9).tokens[-1].p_vocab


def test_skipped_lines_change_nothing_for_the_backbone(summarizer):
    bare = summarizer.summarize(TEXT)
    cluttered = summarizer.summarize("# Big Day\n" + TEXT.replace("\n\n", "\nAdvertisement\n"))
    assert [t.id for t in cluttered.source if t.read] == [t.id for t in bare.source]
    assert [t.prob for t in cluttered.tokens] == [t.prob for t in bare.tokens]


def test_no_tensor_is_made_on_the_default_device(summarizer):
    expected = summarizer.summarize_many([TEXT, "A b c d e."])
    with torch.device("meta"):
        assert summarizer.summarize_many([TEXT, "A b c d e."]) == expected


def test_a_long_article_is_read_in_sections(summarizer):
    text = f"{OTHER} {example('sport')[:500]}\n\n{TEXT}"
    assert summarizer.summarize(text, read="whole").source[-1].read
    trace = summarizer.explain(text, f"{OTHER} NASA said it cost $3.5m.", read="whole")
    assert trace.summary == f"{OTHER}\nNASA said it cost $3.5m."
    assert [trace.sections[0].source[0], trace.sections[1].source[1]] == [0, len(trace.source)]


@settings(max_examples=40)
@given(st.lists(st.text(max_size=8) | st.sampled_from([MARKUP, "<pad>", "👩‍🚀", "東京", "\n\n"])))
def test_pieces_cover_the_articles_characters_once_and_write_them_back(checkpoint, parts):
    article = article_for(checkpoint, " ".join(["One two three four five", *parts]))
    text, tokens = article.text, article.tokens
    assert "".join(text[t.start : t.end] for t in tokens).replace(" ", "") == "".join(text.split())
    assert not checkpoint.vocabulary.controls & set(article.ids)
    written = article.write([[Word(token.key, place) for place, token in enumerate(tokens)]])
    assert "\ufffd" not in written.text or "\ufffd" in text
    assert "".join(written.text[a:b] for a, b in written.spans) == "".join(written.text.split())


@pytest.mark.parametrize(
    ("pieces", "prose"),
    [
        ("the bridge opened . nasa said so .", "The bridge opened.\nNASA said so."),
        ("the united states and nasa met muñoz .", "The United States and NASA met Muñoz."),
        ('It was "a bad day" The work goes on.', 'It was "a bad day"\nThe work goes on.'),
        ("Muñoz 🎉 paid $3.5m , or .5 of it.", "Muñoz 🎉 paid $3.5m, or .5 of it."),
        (
            "it is in the U.S. . he left. Dr. Lee came.",
            "It is in the U.S.\nHe left.\nDr. Lee came.",
        ),
    ],
)
def test_pieces_are_written_as_ordinary_prose(checkpoint, pieces, prose):
    words = [Word(token.key) for token in article_for(checkpoint, pieces).tokens]
    written = article_for(checkpoint, f"{TEXT} The one in the United States.").write([words])
    assert written.text == prose
    assert written.words == sorted(written.words)


def test_a_character_that_is_never_completed_is_left_out(checkpoint):
    article = article_for(checkpoint, "One two three four five 🎉")
    written = article.write([[Word(token.key) for token in article.tokens[:-1]]])
    assert written.text == "One two three four five"


def test_a_given_summary_keeps_its_spelling_and_is_checked_by_whole_words(summarizer):
    trace = summarizer.explain(TEXT, "nasa , and Quillaby 🎉 opened it.")
    assert trace.summary == "nasa , and Quillaby 🎉 opened it."
    [finding] = find_problems(trace)
    assert finding.message == "The name “Quillaby” is not in the article."
    pieces = [trace.tokens[step] for step in finding.steps]
    assert "".join(piece.text for piece in pieces) == "Quillaby"
    assert len(pieces) > len({piece.word for piece in pieces}) == 1


def test_a_word_is_aligned_with_the_longest_span_that_holds_it():
    aligned, is_absent = align(torch.tensor([5, 6, 7, 5, 6, 8]), torch.tensor([5, 6, 8, 9, 7]))
    assert [row.nonzero().flatten().tolist() for row in aligned] == [[3], [4], [5], [], []]
    assert is_absent.tolist() == [False, False, False, True, False]


def test_training_again_uses_the_cache_and_lowers_the_loss(folder, capsys):
    lessons = {file: file.stat().st_mtime_ns for file in folder.parent.glob("cache/*/*")}
    settings = {
        "backbone": read_config(folder).model.backbone.name,
        "input_length": 96,
        "max_summary_length": 8,
        "options.min_length": 6,
        "gate_weight": 0,
        "validate_every": 6,
    }
    flags = [f"--set={name}={value}" for name, value in settings.items()]
    out, data = folder.parent / "again", folder.parent / "data"
    arguments = ["train", data, "--out", out, "--preset", "bart-pointer", "--steps", 60, *flags]
    assert run_cli(capsys, *arguments)[0] == 0
    assert len(lessons) == 3
    assert lessons == {file: file.stat().st_mtime_ns for file in folder.parent.glob("cache/*/*")}
    metrics = [json.loads(line) for line in (out / "metrics.jsonl").read_text().splitlines()]
    assert metrics[-1]["validation_divergence"] < metrics[0]["validation_divergence"] / 2


def test_a_head_keeps_to_the_commit_that_it_was_fitted_to(tmp_path, monkeypatch, capsys):
    commit, asked = "c0ffee" + "0" * 34, []
    snapshot = write_backbone(tmp_path / commit, "t5")

    def download(name, revision, **_):
        asked.append((name, revision))
        return snapshot

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    settings = ["backbone=owner/moving", "input_length=32", "max_summary_length=2", "steps=1"]
    flags = ["--preset=t5-pointer", "--out", tmp_path / "head", *(f"--set={s}" for s in settings)]
    assert run_cli(capsys, "train", write_articles(tmp_path / "data"), *flags)[0] == 0
    pgn.load(tmp_path / "head", "cpu")
    assert asked == [("owner/moving", None), ("owner/moving", commit)]


def test_a_backbone_of_another_family_is_named(tmp_path, capsys):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    data, flag = write_articles(tmp_path / "data"), f"--set=backbone={tmp_path}"
    code, _, error = run_cli(
        capsys, "train", data, "--preset=t5-pointer", flag, "--out", data / "x"
    )
    assert (code, error.count("\n")) == (2, 1)
    assert "must be a T5 or a BART" in error


def test_offline_a_backbone_gives_one_message_and_the_others_need_no_transformers(tmp_path):
    script = f"""if True:
        import sys, pgn
        print(pgn.summarize({OTHER!r}).model)
        try:
            pgn.load("t5-pointer")
        except pgn.InputError as error:
            print(error)
        print("transformers" in sys.modules)"""
    environment = subprocess_environment(HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    model, message, imported = done.stdout.decode().splitlines()
    assert (model, imported) == ("pgn-coverage", "False")
    assert message.startswith("This model needs google-t5/t5-small (242 MB), which could not be")


def test_the_real_t5_copies_a_name_and_hiding_it_changes_the_word():
    backbone = read_config(locate("t5-pointer")).model.backbone
    try:
        fetch(**dict(backbone))
    except pgn.InputError:
        pytest.skip("Hugging Face is out of reach")
    assert is_downloaded(backbone)
    text, model = example("invented-names"), pgn.load("t5-pointer", "cpu")
    trace = model.summarize(text)
    assert not any(line[0].islower() for line in trace.summary.splitlines())
    assert " ." not in trace.summary
    assert "▁" not in trace.summary
    assert sum(token.origin == "copied" for token in trace.tokens) > len(trace.tokens) / 2

    trace = model.explain(text, "The bridge was designed by engineer Oriveth Kasprelle.")
    step, name = next(
        (step, token)
        for step, token in enumerate(trace.tokens)
        if step and token.origin == "copied" and token.text.istitle()
    )
    place = trace.source[name.source_index]
    ids = [token.id for token in trace.tokens[: step + 1]]
    without = model.explain(text, ids, hide=[(place.start, place.end)]).tokens[step]
    assert name.attention[name.source_index] > 0.2
    assert without.attention[name.source_index] == 0
    assert without.prob < name.prob
