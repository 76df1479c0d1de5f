"""The two gates over a backbone. Their equations are in pretrained/head.py and derived.py."""

import math

import torch

from pgn.models.compiled.backbone import CompiledBackbone, Seen, in_article
from pgn.models.pointer_generator import LOG_ZERO
from pgn.models.pretrained.derived import DerivedGate
from pgn.models.pretrained.head import LEAST_LOG, LEAST_ODDS, TINY
from pgn.models.pretrained.pointer import PretrainedPointer
from pgn.runtime.graph import Graph, Value
from pgn.text.vocabulary import STOP


class CompiledPointer(CompiledBackbone):
    def decide(self, network: PretrainedPointer, seen: Seen) -> dict[str, Value]:
        g, head, visible = seen.p.graph, network.head, _visible(seen.p.graph)
        mask = (1.0 - visible) * LOG_ZERO
        p_source = g.Gather(seen.p, g.input("known", int), axis=1)

        pooled = g.MatMul(head.omega[None], seen.log_heads.clamp(min=LEAST_LOG).reshape(0, -1))
        u = in_article(g.Reshape(pooled, g.Shape(seen.log_heads, start=1)))
        u = u + g.Gather(head.continuation, seen.continued)
        log_looks = g.LogSoftmax(u + mask).clamp(min=3 * LEAST_LOG)
        looks = g.Exp(log_looks)
        log_word_looks = g.Log(_by_word(looks))
        e = log_looks + _log(p_source) * head.alpha - log_word_looks * head.beta
        attention = g.Softmax(e + mask)

        available = p_source * visible
        on_article = (available * g.Exp(log_looks - log_word_looks)).sum().clamp(max=1.0)
        if head.spread_rest:
            attention = on_article * attention + (1.0 - on_article) * (visible / visible.sum())

        figures = g.Concat(
            on_article,
            available.amax(),
            (available * looks).sum(),
            (attention * g.Greater(seen.continued, 0).float()).sum(),
            seen.p.amax(),
            g.Gather(seen.p, [STOP], axis=1),
            axis=1,
        ).clamp(LEAST_ODDS, 1 - LEAST_ODDS)
        odds = g.Log(figures / (1.0 - figures)) / 3.0
        s = g.LayerNormalization(seen.s, torch.ones_like(head.w_s))
        by_figures = g.Gelu(odds.through(head.gate[0])).through(head.gate[2])
        p_gen = (by_figures + s @ (head.w_s[:, None] / len(head.w_s) ** 0.5)).sigmoid()
        return {"p_gen": p_gen, "p_vocab": seen.p, "attention": attention}


class CompiledDerivedGate(CompiledBackbone):
    def decide(self, network: DerivedGate, seen: Seen) -> dict[str, Value]:
        g, visible = seen.p.graph, _visible(seen.p.graph)
        known = g.input("known", int)
        p_source = g.Gather(seen.p, known, axis=1) * g.Equal(known, g.input("words", int)).float()

        heads = g.Exp(in_article(seen.log_heads)).permute(1, 0, 2)
        agreement = (heads @ p_source.reshape(0, -1, 1)).reshape(0, 1, -1)
        weights = g.Softmax(g.Log(agreement.clamp(min=TINY)) * 2.0)
        q = (weights @ heads).reshape(0, -1) * visible

        copied = q * (p_source / _by_word(q).clamp(min=TINY)).clamp(max=1.0)
        generated = _scatter_add(seen.p, known, g.Neg(copied)).clamp(min=0.0)
        p_gen = generated.sum().clamp(TINY, 1.0)
        attention = copied + visible * TINY
        return {
            "p_gen": p_gen,
            "p_vocab": generated / p_gen,
            "attention": attention / attention.sum(),
        }


def _visible(g: Graph) -> Value:
    return g.GreaterOrEqual(g.input("words", int), 0).float()


def _log(probs: Value) -> Value:
    return probs.graph.Log(probs.clamp(min=math.exp(LEAST_LOG)))


def _scatter_add(rows: Value, places: Value, weights: Value) -> Value:
    g = rows.graph
    return g.ScatterElements(
        rows, g.Expand(places, g.Shape(weights)), weights, axis=1, reduction="add"
    )


def _by_word(weights: Value) -> Value:
    first = weights.graph.input("first", int)
    return weights.graph.Gather(_scatter_add(weights * 0.0, first, weights), first, axis=1)
