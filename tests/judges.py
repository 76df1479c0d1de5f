"""A tiny DeBERTa with random weights, saved as transformers saves a real entailment model."""

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from tests.support import example

LABELS = ["contradiction", "neutral", "entailment"]  # not in the default model's order


def write_judge(folder, leaning="entailment"):
    """Whatever it reads, it is sure of `leaning`, though each pair moves its figures a little."""
    import transformers

    torch.manual_seed(0)
    words = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", *sorted(set(example("news").split()))]
    tokenizer = Tokenizer(models.WordLevel({w: i for i, w in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    names = {"pad_token": "[PAD]", "sep_token": "[SEP]", "unk_token": "[UNK]"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(
        folder
    )
    config = transformers.DebertaV2Config(
        vocab_size=len(words),
        hidden_size=12,
        pooler_hidden_size=12,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=2,
        initializer_range=0.2,
        relative_attention=True,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        id2label=dict(enumerate(LABELS)),
    )
    model = transformers.DebertaV2ForSequenceClassification(config)
    model.classifier.bias.data[LABELS.index(leaning)] = 8
    model.save_pretrained(folder)
    return folder
