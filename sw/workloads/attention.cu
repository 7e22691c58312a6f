// Causal self-attention in one kernel. Later tokens have more to do, so blocks are uneven.
// usage: attention [tokens, a multiple of 4] [heads of 32 numbers]
#include "layers.h"

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int tokens = multiple_arg(argc, argv, 1, 36, ROW_WARPS), heads = arg(argc, argv, 2, 1, 1, 1024);
  return attention(Tensor(tokens, 3 * heads * HEAD, 2)).verdict();
}
