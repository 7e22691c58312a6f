// Compute beside memory: one stream iterates a hash in registers, and another sums scattered words.
// Each kernel has `blocks` blocks, and is launched `rounds` times.
// usage: duet [blocks] [steps] [rounds]
#include "overlap.h"

int main(int argc, char **argv) {
  limit_args(argc, argv, 3);
  int blocks = arg(argc, argv, 1, 4), steps = arg(argc, argv, 2, 4), rounds = arg(argc, argv, 3, 2);
  Hashing hashing(blocks, 16 * steps, rounds);
  Summing summing(blocks, steps, rounds);
  cudaStream_t first = new_stream(0), second = new_stream(0);
  for (int round = 0; round < rounds; round++) {
    hashing.launch(first);
    summing.launch(second);
  }
  return verdict(hashing, summing);
}
