#include "sw/run/lowered.h"

#include <string.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/file.h"
#include "base/output.h"
#include "csim/ptx/archive.h"

#define KIND "lowered"

enum { WORTH_KEEPING = 100 }; /* instructions */
enum { PIECE_BYTES = 64 << 10, MAX_ENTRY_BYTES = 16 << 20 };

/* A function's registers are limited by the bounds of every kernel that can call it. */
static void digest_callers(Digest *key, const PtxModule *module) {
  for (size_t i = 0; i < arrlenu(module->functions); i++) {
    const PtxFunction *function = module->functions[i];
    unsigned facts[] = {function->is_kernel, function->min_blocks, function->max_registers};
    digest_bytes(key, facts, sizeof facts);
    digest_bytes(key, function->max_threads, sizeof function->max_threads);
    digest_bytes(key, function->required_threads, sizeof function->required_threads);
    for (size_t n = 0; n < arrlenu(function->instructions); n++) {
      const PtxInstruction *instruction = &function->instructions[n];
      if (instruction->opcode != PTX_OP_CALL) continue;
      const PtxOperand *callee = &instruction->operands[1];
      digest_text(key, callee->kind == PTX_OPERAND_FUNCTION ? callee->function->name : "");
    }
  }
}

static Digest key_of(PtxModule *module, PtxFunction **functions, const GpuConfig *config) {
  Digest key = {0};
  digest_text(&key, LOWERING_SOURCES);
  GpuConfig chip = *config;
  chip.noise_seed = 0; /* a sweep's repeats share their code */
#define KEY(section, name, ...) chip.section##_##name,
#define CHOICE_KEY KEY
  const uint32_t keys[] = {
#include "csim/config/keys.def"
  };
  digest_bytes(&key, keys, sizeof keys);
  char *text = ptx_archive(module, functions);
  digest_text(&key, text);
  arrfree(text);
  if (arrlenu(functions) > 1) digest_callers(&key, module);
  return key;
}

static Digest digest_of(const char *text) {
  Digest digest = {0};
  digest_text(&digest, text);
  return digest;
}

/* An entry is the digest of its text, and then the text. */
static bool restore(Digest key, PtxModule *module, PtxFunction **functions) {
  char *folder = cache_find(KIND, key);
  if (!folder) return false;
  Error ignored = {0};
  size_t size;
  char *path = xasprintf("%s/code", folder),
       *entry = file_read(path, MAX_ENTRY_BYTES, &size, &ignored);
  bool is_sound = entry && size > sizeof key;
  Digest digest = is_sound ? digest_of(entry + sizeof digest) : key;
  is_sound = is_sound && memcmp(entry, &digest, sizeof digest) == 0;
  if (is_sound) ptx_restore(module, functions, entry + sizeof digest);
  error_clear(&ignored);
  free(entry);
  free(path);
  free(folder);
  return is_sound;
}

static void send(Journal *journal, Digest key, const char *text) {
  size_t bytes = strlen(text);
  LoweredRecord whole = {key, digest_of(text), .bytes = bytes};
  for (; bytes < MAX_ENTRY_BYTES / 2 && whole.offset < bytes; whole.offset += PIECE_BYTES) {
    char *piece = xstrndup(text + whole.offset, PIECE_BYTES);
    journal_add(journal, &(Record){RECORD_LOWERED, piece, .lowered = whole});
    free(piece);
  }
}

bool lowered_get(PtxModule *module, PtxFunction **functions, const GpuConfig *config,
                 Journal *journal, Error *error) {
  Digest key = key_of(module, functions, config);
  if (restore(key, module, functions)) return true;
  CompilerOptions options = {.passes = {1, {PASS_AUTO}}, .config = config};
  if (!compiler_run_on(module, functions, &options, error)) return false;
  size_t instructions = 0;
  for (size_t i = 0; i < arrlenu(functions); i++)
    instructions += arrlenu(functions[i]->instructions);
  if (!journal || instructions < WORTH_KEEPING) return true;
  char *text = ptx_archive(module, functions);
  send(journal, key, text);
  arrfree(text);
  return true;
}

typedef struct {
  Digest digest;
  const char *text;
} Entry;

static bool write_entry(void *context, const char *folder, Error *error) {
  const Entry *entry = context;
  Output output;
  char *path = xasprintf("%s/code", folder);
  bool ok = output_open(&output, path, FILE_UNGUARDED, error);
  free(path);
  if (!ok) return false;
  fwrite(&entry->digest, sizeof entry->digest, 1, output.stream);
  fputs(entry->text, output.stream);
  return output_commit(&output, error);
}

/* The pieces of programs that run at once may be mixed, and then fail their digest. The cache only
 * saves time, so no failure matters. */
void lowered_add(char **pieces, const Record *record) {
  const LoweredRecord *whole = &record->lowered;
  size_t bytes = strlen(record->text);
  if (!whole->offset) arrsetlen(*pieces, 0);
  if (whole->offset != arrlenu(*pieces)) return;
  memcpy(arraddnptr(*pieces, bytes), record->text, bytes);
  if (arrlenu(*pieces) != whole->bytes) return;
  arrput(*pieces, '\0');
  Entry entry = {digest_of(*pieces), *pieces};
  Error ignored = {0};
  if (memcmp(&entry.digest, &whole->digest, sizeof entry.digest) == 0)
    free(cache_get(KIND, whole->key, write_entry, &entry, &ignored));
  error_clear(&ignored);
}
