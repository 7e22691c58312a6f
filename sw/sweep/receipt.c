#include "sw/sweep/receipt.h"

#include <string.h>

#include "base/alloc.h"
#include "base/output.h"
#include "sw/sweep/environment.h"
#include "sw/sweep/figure.h"

enum { RECEIPT_VERSION = 4 };

const char *const repeated_counters[REPEATED_COUNTERS] = {"cycles", "energy_pj", "noc_flits"};

/* The readings follow, then the texts, each with a NUL, and then the inputs. */
typedef struct {
  uint32_t version;
  int32_t status;
  Digest setup, results;
  uint32_t readings, has_references;
} Head;

static bool read_text(char **text, FILE *stream) {
  return getdelim(text, &(size_t){0}, '\0', stream) > 0;
}

bool receipt_read(Receipt *receipt, const char *path) {
  FILE *stream = fopen(path, "re");
  if (!stream) return false;
  Head head = {0};
  bool ok = fread(&head, sizeof head, 1, stream) == 1 && head.version == RECEIPT_VERSION;
  *receipt = (Receipt){head.status, head.setup, .results = head.results,
                       .has_references = head.has_references};
  ok = ok && head.readings <= MAX_REPEATS;
  for (size_t i = 0; ok && i < head.readings; i++)
    ok = fread(arraddnptr(receipt->readings, 1), sizeof(Reading), 1, stream) == 1;
  ok = ok && read_text(&receipt->failure, stream) && read_text(&receipt->cause, stream) &&
       read_text(&receipt->unrepeatable, stream) && read_text(&receipt->environment, stream) &&
       inputs_read(&receipt->inputs, stream);
  fclose(stream);
  return ok;
}

bool receipt_write(const Receipt *receipt, const char *path, Error *error) {
  Output output;
  if (!output_open(&output, path, FILE_UNGUARDED, error)) return false;
  Head head = {RECEIPT_VERSION,
               receipt->status,
               receipt->setup,
               receipt->results,
               (uint32_t)arrlenu(receipt->readings),
               receipt->has_references};
  fwrite(&head, sizeof head, 1, output.stream);
  if (head.readings) fwrite(receipt->readings, sizeof(Reading), head.readings, output.stream);
  const char *texts[] = {receipt->failure, receipt->cause, receipt->unrepeatable,
                         receipt->environment};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    fprintf(output.stream, "%s%c", texts[i] ? texts[i] : "", '\0');
  inputs_write(&receipt->inputs, output.stream);
  return output_commit(&output, error);
}

void receipt_free(Receipt *receipt) {
  free(receipt->failure);
  free(receipt->cause);
  free(receipt->unrepeatable);
  free(receipt->environment);
  inputs_free(&receipt->inputs);
  arrfree(receipt->readings);
  *receipt = (Receipt){0};
}

static bool is_same(Digest a, Digest b) { return a.low == b.low && a.high == b.high; }

char *receipt_objection(const Receipt *receipt, const Receipt *now) {
  if (receipt->status) return xstrdup("it had failed");
  char *variable = environment_difference(receipt->environment, now->environment);
  char *words = variable ? xasprintf("$%s changed", variable) : NULL;
  free(variable);
  if (words) return words;
  const Input *input = inputs_changed(&receipt->inputs, NULL);
  if (input) return xasprintf("%s%s", input->path, input->kind == INPUT_UNKNOWN ? "" : " changed");
  if (!is_same(receipt->setup, now->setup)) return xstrdup("its program or options changed");
  return is_same(receipt->results, now->results) ? NULL : xstrdup("its results changed");
}
