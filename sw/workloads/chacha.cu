// The ChaCha8 stream cipher, 64 bytes to a thread: one long run of integer arithmetic, with four
// independent chains. usage: chacha [pieces of 64 bytes]
#include "workload.h"

#define WORDS 16
#define ROUNDS 8

__host__ __device__ __forceinline__ void mix(unsigned &sum, unsigned addend, unsigned &turned,
                                             int bits) {
  sum += addend;
  turned ^= sum;
  turned = turned << bits | turned >> (32 - bits);
}

// Word w of piece p is at w * pieces + p. Word 12 of the key's state counts the pieces.
__host__ __device__ __forceinline__ void encrypt(const unsigned *__restrict__ key,
                                                 const unsigned *__restrict__ plain,
                                                 unsigned *__restrict__ secret, int piece,
                                                 int pieces) {
  unsigned start[WORDS], x[WORDS];
#pragma unroll
  for (int w = 0; w < WORDS; w++) x[w] = start[w] = w == 12 ? piece : key[w];
#pragma unroll
  for (int round = 0; round < ROUNDS; round++)
#pragma unroll
    for (int i = 0; i < 4; i++) {
      int slant = round % 2;  // columns, then diagonals
      unsigned &a = x[i], &b = x[4 + (i + slant) % 4];
      unsigned &c = x[8 + (i + 2 * slant) % 4], &d = x[12 + (i + 3 * slant) % 4];
      mix(a, b, d, 16), mix(c, d, b, 12), mix(a, b, d, 8), mix(c, d, b, 7);
    }
#pragma unroll
  for (int w = 0; w < WORDS; w++)
    secret[w * pieces + piece] = plain[w * pieces + piece] ^ (x[w] + start[w]);
}

__global__ void chacha(const unsigned *__restrict__ key, const unsigned *__restrict__ plain,
                       unsigned *__restrict__ secret, int pieces) {
  if (thread_x() < pieces) encrypt(key, plain, secret, thread_x(), pieces);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int pieces = arg(argc, argv, 1, 1024), n = size_product(WORDS, pieces);
  unsigned *key = random_below<unsigned>(WORDS, ~0u), *plain = random_below<unsigned>(n, ~0u);
  memcpy(key, "expand 32-byte k", 16);
  unsigned *want = zeros<unsigned>(n), *secret = upload(want, n);
  unsigned *device_key = upload(key, WORDS), *device_plain = upload(plain, n);
  chacha<<<blocks_for(pieces, 128), 128>>>(device_key, device_plain, secret, pieces);
  for (int piece = 0; piece < pieces; piece++) encrypt(key, plain, want, piece, pieces);
  return expect(secret, want, n);
}
