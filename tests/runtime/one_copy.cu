// Registered, pinned and managed memory is one copy at one address. The argument, if there is one,
// shifts the stack and the heap, which must not change the cycles.
#include <alloca.h>
#include <sys/mman.h>

#include "check.h"

enum { N = 200, PAGE = 4096 };

__global__ void add(int *p, int value) { p[threadIdx.x] += value; }
__global__ void bump(char *p, int step) { p[threadIdx.x * step]++; }
__global__ void sum(const int *in, int *out) { atomicAdd(out, in[threadIdx.x]); }

static void take_turns(int *words) {
  for (int i = 0; i < N; i++) words[i] = i;
  for (int turn = 1; turn <= 3; turn++) {
    words[7] = 10 * turn;
    add<<<1, N>>>(words, turn);
    OK(cudaDeviceSynchronize());
    CHECK(words[7] == 11 * turn);
  }
  CHECK(words[0] == 6 && words[N - 1] == N + 5);
}

static void registered(int *words) {
  int *device;
  OK(cudaHostRegister(words, N * sizeof *words, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&device, words + 1, 0));
  CHECK(device == words + 1);
  take_turns(words);
  OK(cudaHostUnregister(words));
}

static void every_kind_of_host_memory(size_t shift) {
  static int in_data[N];
  int *on_stack = (int *)alloca(N * sizeof(int) + shift);
  void *before = malloc(2 * PAGE + shift);
  int *in_heap = (int *)malloc(2 * PAGE);
  registered(in_data);
  registered(on_stack);
  registered(in_heap + 3);
  free(before);
}

// Two ranges meet inside a word, and the second ends where the host's pages do.
static void odd_bytes_at_the_edge(void) {
  char *pages = (char *)mmap(0, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE);
  char *start = pages + 2 * PAGE - 77;
  OK(cudaHostRegister(start, 42, 0));
  OK(cudaHostRegister(start + 42, 35, 0));
  bump<<<1, 77>>>(start, 1);
  bump<<<1, 39>>>(start, 2);
  OK(cudaDeviceSynchronize());
  for (int i = -1; i < 77; i++) CHECK(start[i] == (i < 0 ? 0 : 2 - i % 2));
}

struct Node {
  Node *next;
  int value;
};

__managed__ Node in_variable = {nullptr, 100};
__managed__ int table[N] = {5};
static __managed__ long length;
#ifdef __clang__  // nvcc has no constant for a managed variable's address
__device__ int *device_pointer = &table[3];
static int *host_pointer = &table[3];
#endif

__global__ void walk(Node first, int *begin, int *end, unsigned long number) {
  for (Node *node = first.next; node; node = node->next) node->value++;
  in_variable.value += 10;
  length = end - begin;
  table[1] = begin == table && number == (unsigned long)table && __isGlobal(begin);
#ifdef __clang__
  ++*device_pointer;
#endif
}

static void pointers_inside_structures(void) {
  Node on_stack = {&in_variable, 1}, *pinned, *managed;
  OK(cudaHostRegister(&on_stack, sizeof on_stack, 0));
  OK(cudaMallocHost(&pinned, sizeof *pinned));
  OK(cudaMallocManaged(&managed, sizeof *managed));
  *pinned = {&on_stack, 2};
  *managed = {pinned, 3};
  CHECK(table[0] == 5);
  walk<<<1, 1>>>({managed, 0}, table, table + N, (unsigned long)table);
  OK(cudaDeviceSynchronize());
  CHECK(managed->value == 4 && pinned->value == 3 && on_stack.value == 2);
  CHECK(in_variable.value == 111 && length == N && table[1] == 1);
#ifdef __clang__
  CHECK(*host_pointer == 1);
#endif
  OK(cudaHostUnregister(&on_stack));
}

static void variables_through_the_api(void) {
  int *address, value = 9;
  OK(cudaGetSymbolAddress((void **)&address, table));
  CHECK(address == table);
  take_turns(table);
  OK(cudaMemset(address, 0, sizeof table));
  OK(cudaMemcpyToSymbol(table, &value, 4, 8));
  CHECK(table[7] == 0 && table[2] == 9);
  INVALID(cudaFree(address));
  INVALID(cudaMemset(address, 0, sizeof table + 1));
}

// The L1s keep such data between kernels, yet must notice what the host writes.
static void read_mostly(int *words) {
  memset(words, 0, N * sizeof *words);
  OK(cudaMemAdvise(words, N * sizeof *words, cudaMemAdviseSetReadMostly, cudaMemLocation{}));
  for (int turn = 0; turn < 40; turn++) {  // often enough to come back to every SM
    in_variable.value = 0;
    words[3] = turn / 20;
    sum<<<1, 32>>>(words, &in_variable.value);
    OK(cudaDeviceSynchronize());
    CHECK(in_variable.value == turn / 20);
  }
}

__global__ void fetch(cudaTextureObject_t texture, const char *text) {
  length = tex1Dfetch<int>(texture, 5);
  printf("%s", text);
}

// Textures and printf read memory behind the caches' back. This prints the first letter of "ok".
static void texture_and_printf(void) {
  alignas(512) static int texels[N] = {'o', 0, 0, 0, 0, 42};
  OK(cudaHostRegister(texels, sizeof texels, cudaHostRegisterReadOnly));
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {texels, cudaCreateChannelDesc<int>(), sizeof texels};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
  fetch<<<1, 1>>>(texture, (char *)texels);
  OK(cudaDeviceSynchronize());
  CHECK(length == 42);
}

static void faults(int *words) {
  add<<<1, 1>>>(words, 1);
  GIVES(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  OK(cudaDeviceReset());
  CHECK(table[0] == 5 && table[7] == 0 && *words == 0);
}

static void what_kernels_may_not_write(void) {
  static int words[N];
  OK(cudaHostRegister(words, sizeof words, cudaHostRegisterReadOnly));
  faults(words);
  OK(cudaHostRegister(words, sizeof words, 0));  // the reset undid the first
  OK(cudaHostUnregister(words));
  faults(words);
  take_turns(table);
}

// Its constructor runs before main.
__managed__ int early = 3;
static struct Early {
  Early() {
    early *= 2;
    add<<<1, 1>>>(&early, 1);
  }
} before_main;

int main(int count, char **arguments) {
  int *managed;
  OK(cudaDeviceSynchronize());
  CHECK(early == 7);
  every_kind_of_host_memory(count > 1 ? atoi(arguments[1]) : 0);
  odd_bytes_at_the_edge();
  pointers_inside_structures();
  variables_through_the_api();
  OK(cudaMallocManaged(&managed, sizeof table));
  read_mostly(managed);
  read_mostly(table);
  texture_and_printf();
  what_kernels_may_not_write();
  puts("k");
}
