/* The heddle tool: finds the command and hands it the rest of the line. */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "base/alloc.h"
#include "base/suggest.h"
#include "sw/cli/command.h"

#define COMMAND(name) extern const Command name##_command;
#include "commands.def"
#undef COMMAND

const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.def"
#undef COMMAND
    NULL};

static const char *const command_names[] = {
#define COMMAND(name) #name,
#include "commands.def"
#undef COMMAND
};

static void print_overview(FILE *stream) {
  fputs("usage: heddle COMMAND [options]\n\n", stream);
  fputs("Runs CUDA programs on a GPU model whose schedulers are Verilog.\n\ncommands:\n", stream);
  for (size_t i = 0; commands[i]; i++)
    fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
  fputs("\nexample:\n  heddle run --warp-sched lrr matmul\n", stream);
  fputs("\n'heddle COMMAND --help' lists a command's options.\n", stream);
}

static int dispatch(int argc, char **argv, Error *error) {
  if (argc == 0) return print_overview(stderr), STATUS_UNABLE;
  if (strcmp(argv[0], "--version") == 0) return puts("heddle " HEDDLE_VERSION), STATUS_OK;
  bool help = !strcmp(argv[0], "help") || !strcmp(argv[0], "--help") || !strcmp(argv[0], "-h");
  if (help && argc == 1) return print_overview(stdout), STATUS_OK;
  int index = find_name("command", argv[help], command_names, COUNT_OF(command_names), error);
  if (index < 0) return error_report(error);
  if (help) return command_print_help(commands[index], stdout), STATUS_OK;
  return command_main(commands[index], argc, argv);
}

/* Past a limit on file size, a write then fails as on a full disk. Unlike SIG_IGN, a handler is not
 * passed on to the programs that Heddle starts. */
static void carry_on(int number) { (void)number; }

int main(int argc, char **argv) {
  signal(SIGXFSZ, carry_on);
  Error error = {0};
  int status = dispatch(argc - 1, argv + 1, &error);
  if (fflush(stdout) == 0 && !ferror(stdout)) return status;
  fail(&error, "cannot write the output: %s", strerror(errno));
  return error_report(&error);
}
