// A small transformer's forward step: in each layer attention and then a two-layer network, each
// after a normalization and added to its input. At the end, a softmax.
// usage: transformer [tokens, a multiple of 16] [heads of 32 numbers] [layers] [hidden width, a
// multiple of 16]
#include "layers.h"

int main(int argc, char **argv) {
  limit_args(argc, argv, 4);
  int tokens = multiple_arg(argc, argv, 1, SQUARE, SQUARE),
      width = arg(argc, argv, 2, 1, 1, 64) * HEAD;
  int layers = arg(argc, argv, 3, 1, 1, 12), inner = multiple_arg(argc, argv, 4, SQUARE, SQUARE);
  Tensor x(tokens, width, 1);
  for (int layer = 0; layer < layers; layer++) {
    Tensor mixed = layer_norm(x), parts(tokens, 3 * width), hidden(tokens, inner);
    add_linear(attention(add_linear(mixed, parts)), x);
    add_linear(add_linear(layer_norm(x), hidden, true), x);
  }
  return softmax(x).verdict();
}
