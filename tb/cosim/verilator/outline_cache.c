/* An outline as bytes, for the cache. One function walks its fields to write them or to read them.
 */
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/links.h"
#include "tb/cosim/plugin/answers.h"
#include "tb/cosim/verilator/links.h"
#include "tb/cosim/verilator/outline.h"

enum { FORMAT = 1 }; /* of the bytes; raise it when they, or what outline_read finds, change */

typedef struct {
  FILE *to; /* NULL to read */
  const char *from;
} Transfer;

static void transfer_bytes(Transfer *transfer, void *bytes, size_t size) {
  if (transfer->to) {
    fwrite(bytes, 1, size, transfer->to);
    return;
  }
  memcpy(bytes, transfer->from, size);
  transfer->from += size;
}

#define TRANSFER(field) transfer_bytes(transfer, &(field), sizeof(field))

/* Reading, it makes room for the elements that follow. */
#define TRANSFER_LENGTH(array)                                           \
  do {                                                                   \
    size_t length = arrlenu(array);                                      \
    TRANSFER(length);                                                    \
    if (!transfer->to && length)                                         \
      memset(arraddnptr(array, length), 0, length * sizeof((array)[0])); \
  } while (0)

static void transfer_text(Transfer *transfer, char **text) {
  size_t size = *text ? strlen(*text) + 1 : 0;
  TRANSFER(size);
  if (size && !*text) *text = xmalloc(size);
  if (size) transfer_bytes(transfer, *text, size);
}

static void transfer_module(Transfer *transfer, OutlineModule *module) {
  transfer_text(transfer, &module->name);
  transfer_text(transfer, &module->file);
  TRANSFER_LENGTH(module->pins);
  for (Pin *pin = module->pins; pin < module->pins + arrlenu(module->pins); pin++) {
    char *name = pin->name;
    TRANSFER(*pin);
    pin->name = name;
    transfer_text(transfer, &pin->name);
  }
}

static void transfer_outline(Transfer *transfer, Outline *outline) {
  TRANSFER_LENGTH(outline->tops);
  for (size_t i = 0; i < arrlenu(outline->tops); i++) transfer_module(transfer, &outline->tops[i]);
  TRANSFER_LENGTH(outline->files);
  for (size_t i = 0; i < arrlenu(outline->files); i++) transfer_text(transfer, &outline->files[i]);
  TRANSFER_LENGTH(outline->tables);
  for (size_t i = 0; i < arrlenu(outline->tables); i++) {
    transfer_text(transfer, &outline->tables[i].name);
    transfer_text(transfer, &outline->tables[i].source);
    TRANSFER(outline->tables[i].line);
  }
}

/* Verilator reads the files through links of ours. Looking at each by the user's own path makes the
 * answer depend on the user's links too. */
static bool ask_verilator(const void *design, FILE *answer, Error *error) {
  Outline outline;
  bool ok = outline_read(&outline, design, error);
  for (size_t i = 0; i < arrlenu(outline.files); i++) (void)!access(outline.files[i], R_OK);
  if (ok) transfer_outline(&(Transfer){.to = answer}, &outline);
  outline_free(&outline);
  return ok;
}

static void digest_places(Digest *key, char *const *paths, size_t count) {
  for (size_t i = 0; i < count; i++) {
    char *real = path_without_links(paths[i]);
    digest_text(key, paths[i]);
    digest_text(key, real);
    free(real);
  }
}

static Digest question_of(const Design *design) {
  Digest key = {0};
  Process words = {0};
  process_addf(&words, "outline %d %zu %d %s", FORMAT, sizeof(Pin), design->port.info != NULL,
               design->top ? design->top : "");
  for (size_t i = 0; i < arrlenu(design->parameters); i++)
    process_add(&words, design->parameters[i]);
  links_add_arguments(design, &words);
  for (size_t i = 0; i < arrlenu(words.argv); i++) digest_text(&key, words.argv[i]);
  process_free(&words);
  digest_places(&key, &design->file, 1);
  digest_places(&key, design->listed, arrlenu(design->listed));
  digest_places(&key, design->libraries, arrlenu(design->libraries));
  digest_places(&key, design->folders, arrlenu(design->folders));
  return key;
}

bool outline_recall(Outline *outline, const Design *design, Error *error) {
  *outline = (Outline){0};
  char *bytes = answer_get(question_of(design), ask_verilator, design, error);
  if (bytes) transfer_outline(&(Transfer){.from = bytes}, outline);
  bool ok = bytes;
  free(bytes);
  return ok;
}
