// Runs a kernel, does to its own process what its argument names, and runs another if it still can.
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

__global__ void count(int *counter, int rounds) {
  for (int i = 0; i < rounds; i++) atomicAdd(counter, 1);
}

static void launch(int rounds) {
  int *counter;
  cudaMalloc(&counter, sizeof *counter);
  count<<<1, 32>>>(counter, rounds);
  cudaDeviceSynchronize();
}

int main(int argc, char **argv) {
  auto is = [&](const char *name) { return argc > 1 && !strcmp(argv[1], name); };
  launch(20);
  if (is("_exit")) _exit(0);
  if (is("crash")) raise(SIGSEGV);
  if (is("ctrl-c")) kill(0, SIGINT);
  if (is("terminate")) kill(getppid(), SIGTERM), pause();
  if (is("kill-all")) kill(0, SIGKILL);
  if (is("close")) closefrom(3);
  if (is("fork") && !fork()) exit(0);
  wait(nullptr);
  if (is("alarm")) ualarm(100000, 0);
  launch(is("alarm") ? 1 << 30 : 20);
}
