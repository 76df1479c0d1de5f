import json
import shutil
import zlib
from base64 import b64decode

import pytest
import torch
from huggingface_hub.errors import RepositoryNotFoundError
from safetensors.torch import load_file, save_file

import pgn
from pgn.checkpoints.config import read_config
from pgn.models.pretrained.derived import pool_heads
from pgn.text.vocabulary import SPECIALS, UNK
from tests.backbones import FAMILIES, write_backbone
from tests.support import assert_same_trace, example

TEXT = " ".join(example("sport").split()[20:60]).replace("“", "").replace("”", "").replace("’", "")
GENERATION = {
    "min_length": 9,
    "max_length": 18,
    "no_repeat_ngram_size": 2,
    "length_penalty": 2.0,
    "early_stopping": True,
}


def edit(path, **changes):
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


@pytest.fixture(scope="module", params=FAMILIES)
def folder(request, tmp_path_factory):
    folder = write_backbone(tmp_path_factory.mktemp(request.param), request.param)
    edit(folder / "generation_config.json", num_beams=3, **GENERATION)
    return folder


@pytest.fixture(scope="module")
def summarizer(folder):
    return pgn.load(folder, "cpu")


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    return write_backbone(tmp_path_factory.mktemp("plain"), "t5")


@pytest.fixture
def copy(t5, tmp_path):
    return shutil.copytree(t5, tmp_path / "copy")


def generate(folder, prefix, **settings):
    """transformers' ids, and its probability of each, without those that open and close."""
    import transformers

    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    ids = tokenizer(prefix + TEXT, return_tensors="pt").input_ids
    # Unlike a trained model, one with random weights would write these.
    silent = [*range(len(tokenizer), model.config.vocab_size)] or None
    written = model.generate(ids, suppress_tokens=silent, **settings)
    with torch.no_grad():
        probs = model(ids, decoder_input_ids=written).logits[0].softmax(-1)
    words = written[0].tolist()
    first = 2 if model.generation_config.forced_bos_token_id is not None else 1
    return [
        (UNK if word == tokenizer.unk_token_id else word + len(SPECIALS), probs[i - 1, word].item())
        for i, word in enumerate(words)
        if i >= first and word != tokenizer.eos_token_id
    ]


def assert_equal_to(trace, expected):
    assert [token.id for token in trace.tokens] == [word for word, _ in expected]
    assert [t.prob for t in trace.tokens] == pytest.approx([p for _, p in expected], abs=1e-4)


@pytest.mark.parametrize("beams", [1, None])
def test_the_summary_and_its_probabilities_are_those_of_transformers(folder, summarizer, beams):
    trace = summarizer.summarize(TEXT, **({"beam_size": beams} if beams else {}))
    prefix = read_config(folder).model.task_prefix
    assert_equal_to(trace, generate(folder, prefix, num_beams=beams or 3))
    assert "derived_gate" in [notice.code for notice in trace.notices]


def test_the_parts_are_a_mixture_in_any_batch(summarizer):
    texts = [TEXT, "The river rose and the Muñoz farm was flooded."]
    for text, trace in zip(texts, summarizer.summarize_many(texts), strict=True):
        assert_same_trace(trace, summarizer.summarize(text))
    trace = summarizer.explain(TEXT, " ".join(TEXT.split()[:5]), hide=[(40, 60)])
    for token in trace.tokens:
        mixed = token.p_gen * token.p_vocab + (1 - token.p_gen) * token.p_copy
        assert token.prob == pytest.approx(mixed, abs=1e-5)
        assert sum(token.attention) == pytest.approx(1, abs=0.002)
        assert not any(a for a, s in zip(token.attention, trace.source) if 40 <= s.start < 60)  # noqa: B905
    assert any(token.copy_share for token in trace.tokens)


def test_every_heads_attention_is_that_of_transformers(folder, summarizer):
    import transformers

    trace = summarizer.summarize(TEXT, max_length=5)
    ids = [token.id for token in trace.tokens]
    heads = summarizer._heads(TEXT, ids, [0] * len(ids), trace.options)
    ours = torch.tensor([*zlib.decompress(b64decode(heads.weights))]) / 255

    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, attn_implementation="eager")
    prefix, opening = read_config(folder).model.task_prefix, summarizer._model.opening
    inputs = transformers.AutoTokenizer.from_pretrained(folder)(prefix + TEXT, return_tensors="pt")
    written = torch.tensor([opening + [word - len(SPECIALS) for word in ids[:-1]]])
    layers = model(inputs.input_ids, decoder_input_ids=written, output_attentions=True)
    theirs = torch.cat(layers.cross_attentions, 1)[0, :, -len(ids) :, -heads.width - 1 : -1]
    assert heads.by_layer == [layer.size(1) for layer in layers.cross_attentions]
    assert torch.allclose(ours.view(theirs.shape), theirs, atol=1 / 500)
    with pytest.raises(pgn.InputError, match="not written from this article"):
        summarizer._heads(TEXT, ids, [3] * len(ids), {})


def test_a_head_counts_for_how_well_it_points_at_the_likely_word():
    heads = torch.tensor([[[0.8, 0.2, 0.0], [0.4, 0.0, 0.6], [0.0, 0.5, 0.5]]])
    pooled = pool_heads(heads, torch.tensor([[0.9, 0.0, 0.0]]))
    assert pooled[0].tolist() == pytest.approx((0.8 * heads[0, 0] + 0.2 * heads[0, 1]).tolist())


@pytest.mark.parametrize("instruction", ["Write a headline: ", ""])
def test_an_instruction_takes_the_place_of_the_task_prefix(t5, instruction):
    trace = pgn.summarize(TEXT, t5, device="cpu", instruction=instruction, max_length=8)
    assert_equal_to(trace, generate(t5, instruction, max_new_tokens=8))


@pytest.mark.parametrize(
    ("stored", "read"), [(" ", ""), ("Sum up: ", "Sum up: "), ("Sum:", "Sum:")]
)
def test_a_barts_prefix_and_article_are_split_as_one_text(tmp_path, stored, read):
    bart = write_backbone(tmp_path, "bart")
    edit(bart / "config.json", prefix=stored)
    trace = pgn.summarize(TEXT, bart, device="cpu", max_length=8)
    assert_equal_to(trace, generate(bart, read, max_new_tokens=9, forced_eos_token_id=None))
    assert (trace.source[0].start, trace.source[-1].end) == (0, len(TEXT))


@pytest.mark.parametrize("precision", ["float32", "fast"])
def test_a_control_token_is_a_step_of_the_trace_that_writes_nothing(tmp_path, precision):
    bart = write_backbone(tmp_path, "bart")
    edit(bart / "generation_config.json", no_repeat_ngram_size=3, max_length=7)
    weights = load_file(bart / "model.safetensors")
    weights["final_logits_bias"][0, 0] = 30  # <s>
    save_file(weights, bart / "model.safetensors")
    summarizer = pgn.load(bart, "cpu", precision=precision)
    trace = summarizer.summarize(TEXT)
    if precision == "float32":
        assert_equal_to(trace, generate(bart, ""))
    # With the forced one, a third would repeat a trigram.
    assert [token.id == len(SPECIALS) for token in trace.tokens[:3]] == [True, True, False]
    assert (trace.tokens[0].text, trace.tokens[0].candidates[0].text) == ("", "<s>")
    assert "<s>" not in trace.summary
    assert summarizer.explain(TEXT, [token.id for token in trace.tokens]).summary == trace.summary


def test_options_that_a_model_cannot_follow_are_refused(t5, tiny):
    with pytest.raises(pgn.InputError, match="takes no instruction"):
        tiny.summarize(TEXT, instruction="Shorten: ")
    with pytest.raises(pgn.InputError, match="cannot be forced"):
        pgn.summarize(TEXT, t5, force_p_gen=0)


def test_task_settings_come_first_and_those_left_out_are_named(copy):
    edit(copy / "generation_config.json", num_beams=2, repetition_penalty=1.5, max_new_tokens=4)
    edit(copy / "config.json", task_specific_params={"summarization": {"num_beams": 5}})
    trace = pgn.summarize(TEXT, copy, device="cpu")
    assert (trace.options["beam_size"], trace.options["max_length"]) == (5, 4)
    assert trace.notices[-1].message.endswith("not applied: repetition_penalty.")


def drop_decoder(folder):
    weights = load_file(folder / "model.safetensors")
    kept = {name: value.clone() for name, value in weights.items() if "decoder" not in name}
    save_file(kept, folder / "model.safetensors")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: edit(f / "config.json", model_type="gpt2"), "only a T5 or a BART"),
        (lambda f: edit(f / "config.json", auto_map={"AutoModel": "a.B"}), "code of its own"),
        (lambda f: edit(f / "config.json", architectures=["T5EncoderModel"]), "to write text"),
        (lambda f: (f / "model.safetensors").rename(f / "pytorch_model.bin"), "pickle"),
        (lambda f: (f / "model.safetensors").write_bytes(b"cut"), "could not be loaded"),
        (lambda f: [p.unlink() for p in f.glob("tokenizer*")], "tokenizer"),
        (lambda f: edit(f / "generation_config.json", max_length="x"), "generation settings"),
        (drop_decoder, "weights lack decoder"),
    ],
)
def test_a_folder_that_cannot_be_traced_is_refused_with_the_cause(copy, damage, message):
    damage(copy)
    with pytest.raises(pgn.InputError, match=message) as error:
        pgn.load(copy)
    assert "\n" not in str(error.value)


def test_from_the_hub_no_pickle_is_fetched_nor_any_weights_for_a_refusal(copy, monkeypatch):
    asked = []

    def snapshot(name, allow_patterns, revision):
        if name != "owner/t5":
            raise RepositoryNotFoundError.__new__(RepositoryNotFoundError)
        asked.extend(allow_patterns)
        return copy

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot)
    trace = pgn.summarize(TEXT, "owner/t5", device="cpu", max_length=3)
    assert (trace.model, trace.weights) == ("owner/t5", pgn.load(copy).weights)
    assert all(name.endswith((".json", ".safetensors", ".txt", ".model")) for name in asked)
    with pytest.raises(pgn.InputError, match="no such repo"):
        pgn.load("owner/absent")
    asked.clear()
    edit(copy / "config.json", model_type="llama")
    with pytest.raises(pgn.InputError, match="owner/t5 is a llama model"):
        pgn.load("owner/t5")
    assert asked == ["config.json"]
