/* heddle list: the names that other commands accept. */
#include "base/alloc.h"
#include "base/suggest.h"
#include "csim/config/config.h"
#include "sw/cli/command.h"
#include "sw/run/locate.h"

typedef enum { GPUS, WORKLOADS, WARP_SCHEDS, BLOCK_SCHEDS, KEYS, POLICIES } Topic;

static const char *const topics[] = {"gpus",         "workloads", "warp-scheds",
                                     "block-scheds", "keys",      "policies"};

static void print_owned(char **names) {
  for (size_t i = 0; i < arrlenu(names); i++) puts(names[i]);
  strings_free(names);
}

static void print_policy(const char *option, const char *name, const char *summary,
                         const char *citation) {
  printf("--%s %s: %s\n", option, name, summary);
  if (*citation) printf("    after %s\n", citation);
}

#define PRINT_KEY(id, key, usual, least, most, help) \
  printf("    " #id "." #key " = %d: %s\n", usual, help);
#define PRINT_STAT(ID, name, bits, help) puts("    stat_" #name ": " help);

static void print_policies(void) {
#define WARP_POLICY(ID, id, ...) print_policy("warp-sched", __VA_ARGS__);
#define POLICY_KEY PRINT_KEY
#define POLICY_STAT PRINT_STAT
#include "csim/sched/warp_policies.def"
#define BLOCK_POLICY(ID, id, ...) print_policy("block-sched", __VA_ARGS__);
#define POLICY_KEY PRINT_KEY
#define POLICY_STAT PRINT_STAT
#include "csim/sched/block_policies.def"
}

static int list(const Arguments *arguments, Error *error) {
  if (arguments->operand_count != 1)
    return fail(error, "usage: heddle list gpus|workloads|warp-scheds|block-scheds|keys|policies");
  switch (find_name("list", arguments->operands[0], topics, COUNT_OF(topics), error)) {
    case GPUS: print_owned(config_shipped_gpus()); break;
    case WORKLOADS: print_owned(workload_names()); break;
    case WARP_SCHEDS:
      for (size_t i = 0; i < WARP_POLICY_COUNT; i++) puts(warp_policy_names[i]);
      break;
    case BLOCK_SCHEDS:
      for (size_t i = 0; i < BLOCK_POLICY_COUNT; i++) puts(block_policy_names[i]);
      break;
    case POLICIES: print_policies(); break;
    case KEYS:
      for (size_t i = 0; config_keys[i]; i++) puts(config_keys[i]);
      break;
  }
  return STATUS_OK;
}

const Command list_command = {
    .name = "list",
    .usage = "gpus|workloads|warp-scheds|block-scheds|keys|policies",
    .summary = "Print the names that other commands accept, one a line.",
    .details = "The list `policies` describes each, with its source, constants and counters.",
    .example = "heddle list warp-scheds",
    .run = list,
};
