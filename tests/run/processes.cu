// usage: processes HOW. Launches with 1 block, does as it is told, and launches with 3.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__global__ void mark(int *p) { p[blockIdx.x] = 1; }

__global__ void toil(volatile int *p) {
  for (int i = 0; i < (blockIdx.x < gridDim.x / 2 ? 50 : 1); i++) *p = *p + 1;
}

int main(int argc, char **argv) {
  const char *how = argc > 1 ? argv[1] : "";
  int *p;
  char word;
  if (cudaMalloc(&p, 256)) return 1;
  bool is_backwards = !strcmp(how, "backwards");
  mark<<<is_backwards ? 3 : 1, 32>>>(p);
  if (strcmp(how, "fork")) cudaDeviceSynchronize();  // a fork does so itself
  if (!strcmp(how, "refused")) mark<<<1, 2048>>>(p);
  if (!strcmp(how, "stream")) mark<<<1, 32, 0, (cudaStream_t)&word>>>(p);
  if (!strcmp(how, "fault")) mark<<<1, 32>>>(NULL);
  if (!strcmp(how, "uneven")) toil<<<32, 32>>>(p);
  if (!strcmp(how, "abort")) abort();
  if (!strcmp(how, "killed")) {  // in the middle of a launch, with no chance to say so
    signal(SIGALRM, [](int) { raise(SIGKILL); });
    ualarm(100000, 0);
    for (;;) toil<<<1 << 20, 32>>>(p);
  }
  if (!strcmp(how, "close"))
    for (int file = 0; file < 1024; file++) close(file);
  if (!strcmp(how, "exec")) execl(argv[0], argv[0], NULL);
  if (!strcmp(how, "system") && system("./processes")) return 1;
  if (!strcmp(how, "fork")) {
    if (!fork()) exit(0);
    wait(NULL);
  }
  if (!strcmp(how, "helper") && !fork()) {  // it lasts until someone removes the file "busy"
    while (!access("busy", F_OK)) usleep(10000);
    _exit(0);
  }
  // It waits for a line on stdin before its second launch, and prints one after its first.
  if (!strcmp(how, "meet") && (write(1, "\n", 1) != 1 || read(0, &word, 1) != 1)) return 1;
  mark<<<is_backwards ? 1 : 3, 32>>>(p);
}
