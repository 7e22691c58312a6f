// Layer normalization: each row is brought to a mean of 0 and a variance of 1, then scaled and
// moved. usage: layernorm [rows] [width]
#include "layers.h"

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  return layer_norm(Tensor(arg(argc, argv, 1, 30), arg(argc, argv, 2, 200), 3)).verdict();
}
