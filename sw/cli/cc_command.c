/* heddle cc: nvcc's command line, for programs that run on Heddle. */
#include <stdlib.h>

#include "sw/cc/build.h"
#include "sw/cli/command.h"

/* sw/cc/flags.def has every option; these are the ones that most builds use. */
static const Option options[] = {
    {"output-file", "FILE", "where the result goes", 'o'},
    {"compile", NULL, "make an object of each source, and do not link", 'c'},
    {"device-c", NULL, "the same, with device code that links across files (-dc)", 0},
    {"ptx", NULL, "write each source's PTX (-ptx)", 0},
    {"include-path", "DIR", "look there for headers", 'I'},
    {"define-macro", "NAME[=VALUE]", "define a macro", 'D'},
    {"library-path", "DIR", "look there for libraries", 'L'},
    {"library", "NAME", "link a library", 'l'},
    {"compiler-options", "WORDS", "options for the host's compiler (-Xcompiler)", 0},
    {"compiler", "clang|nvcc", "the CUDA compiler (default clang, which needs no SDK)", 0},
    {"cuda-dir", NULL, "print a folder laid out like a toolkit: bin/nvcc, include/, lib64/", 0},
    {"verbose", NULL, "print each command that is run", 'v'},
    {0},
};

static void print_toolkit_folder(void) {
  char *folder = cc_toolkit_folder();
  puts(folder);
  free(folder);
}

/* Makefiles read the release from this line of nvcc's. */
static void print_version(void) {
  puts("heddle cc " HEDDLE_VERSION ", standing in for nvcc");
  puts("Cuda compilation tools, release 13.0, V13.0.0");
}

static int run(const Arguments *arguments, Error *error) {
  Request request;
  if (request_parse(&request, arguments->operands, error)) {
    switch (request.goal) {
      case GOAL_TOOLKIT_PATH: print_toolkit_folder(); break;
      case GOAL_VERSION: print_version(); break;
      default: build_run(&request, error);
    }
  }
  request_free(&request);
  return (int)error->status;
}

const Command cc_command = {
    .name = "cc",
    .usage = "[nvcc's options] FILES -o OUT",
    .summary = "Compile CUDA, C and C++ files into a program that runs on Heddle.",
    .details =
        "It takes nvcc's usual options, and any -arch. To build with an existing makefile, put\n"
        "the bin/ of --cuda-dir first on PATH, or give that folder as its CUDA_DIR.",
    .example = "heddle cc -O2 -Iinclude main.cpp kernels.cu -o app",
    .options = options,
    .placement = OPTIONS_OWN,
    .run = run,
};
