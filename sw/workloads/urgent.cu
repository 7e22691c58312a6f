// Short, urgent kernels behind a long one: while one stream runs a kernel of many blocks, another
// of the greatest priority launches a small one again and again. usage: urgent [long blocks] [short
// blocks] [short launches]
#include "overlap.h"

int main(int argc, char **argv) {
  limit_args(argc, argv, 3);
  int blocks = arg(argc, argv, 1, 6), few = arg(argc, argv, 2, 2), launches = arg(argc, argv, 3, 2);
  Hashing hashing(blocks, 96, 1);
  Summing summing(few, 2, launches);
  int least, greatest;
  CUDA(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  cudaStream_t patient = new_stream(least), urgent = new_stream(greatest);
  hashing.launch(patient);
  for (int i = 0; i < launches; i++) summing.launch(urgent);
  return verdict(hashing, summing);
}
