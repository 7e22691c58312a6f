// Look-ups in a static B+ tree. A thread searches each node on its way down by bisection, and most
// keys are found. usage: btree [queries] [levels]
#include "workload.h"

#define ORDER 8
#define ABSENT -1

// The levels lie one after another; entry i of a level is the least key under node i of the next.
__host__ __device__ static int look_up(const int *keys, const int *values, int levels, int key) {
  int entry = 0;
  for (int level = 0, entries = ORDER;; level++, keys += entries, entries *= ORDER) {
    entry *= ORDER;
    for (int half = ORDER / 2; half > 0; half /= 2)
      if (keys[entry + half] <= key) entry += half;
    if (level == levels - 1) return keys[entry] == key ? values[entry] : ABSENT;
  }
}

__global__ void btree(const int *keys, const int *values, int levels, const int *queries,
                      int *answers, int n) {
  if (thread_x() < n) answers[thread_x()] = look_up(keys, values, levels, queries[thread_x()]);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 2);
  int n = arg(argc, argv, 1, 2048), levels = arg(argc, argv, 2, 3, 1, 9);
  int records = pow(ORDER, levels), size = 0, *keys = zeros<int>(2 * records);
  for (int entries = ORDER; entries <= records; entries *= ORDER)
    for (int i = 0; i < entries; i++)
      keys[size++] = 2 * i * (records / entries);  // the even numbers

  // Queries come roughly in order, as from a merge join.
  int *values = random_below<int>(records, 1000), *queries = zeros<int>(n), *want = zeros<int>(n);
  for (int i = 0; i < n; i++) {
    int record = ((long)i * records / n + next_random() % 256) % records;
    bool present = next_random() % 16;
    queries[i] = 2 * record + !present;
    want[i] = present ? values[record] : ABSENT;
  }
  int *device_keys = upload(keys, size), *device_values = upload(values, records);
  int *device_queries = upload(queries, n), *answers = device_zeros<int>(n);
  btree<<<blocks_for(n, 256), 256>>>(device_keys, device_values, levels, device_queries, answers,
                                     n);
  return expect(answers, want, n);
}
