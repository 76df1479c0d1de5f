// The paper's equations, for the diagram and for About. Each is a list of pieces: see math.js.

import { attending, copying, generating, math } from "../shared/math.js";

export const EQUATIONS = {
  /** @param {boolean} hasCoverage */
  attention: (hasCoverage) => [
    attending`a_i`,
    hasCoverage
      ? math`= softmax(v · tanh(W_h h_i + W_s s + w_c c_i + b))`
      : math`= softmax(v · tanh(W_h h_i + W_s s + b))`,
  ],
  coverage: () => [math`c_i = ∑_{earlier} ${attending`a_i`}`],
  context: () => [math`h* = ∑_i ${attending`a_i`} h_i`],
  vocabulary: () => [generating`P_vocab`, math`= softmax(V′(V[s, h*] + b) + b′)`],
  gate: () => [generating`p_gen`, math`= σ(w_h · h* + w_s · s + w_x · x + b_ptr)`],
  final: () => [
    math`P(w) =`,
    copying`(1 − p_gen) ∑_{i: w_i = w} a_i`,
    math`+ ${generating`p_gen P_vocab(w)`}`,
  ],
  loss: () => [math`loss = −log(P(w*))`, math`+ λ ∑_i min(${attending`a_i`}, c_i)`],
};
