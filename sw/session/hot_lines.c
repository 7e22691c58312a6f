#include "sw/session/hot_lines.h"

#include "base/alloc.h"

/* A source file's number and a line. Code with no source position has file -1 and its PTX line. */
typedef struct {
  int file, line;
} Place;

static Place place_of(const Kernel *kernel, unsigned pc) {
  const PtxInstruction *instruction = kernel->origins[pc].instruction;
  /* Line 0 marks code that the compiler made for several lines: count it with the next. */
  for (unsigned next = pc; next < kernel->op_count; next++) {
    PtxSource source = kernel->origins[next].instruction->source;
    if (source.line) return (Place){source.file, source.line};
    if (!source.file) break;
  }
  return (Place){PTX_NONE, instruction->line};
}

void hot_lines_record(Journal *journal, const char *name, const KernelRun *run) {
  const Kernel *kernel = run->launch->kernel;
  struct {
    Place key;
    PcProfile profile;
  } *places = NULL;
  for (unsigned pc = 0; pc < kernel->op_count; pc++) {
    if (!run->profile[pc].cycles[STATE_ISSUED]) continue;
    Place place = place_of(kernel, pc);
    if (hmgeti(places, place) < 0) hmputs(places, ((__typeof__(*places)){.key = place}));
    pc_profile_add(&hmgetp(places, place)->profile, &run->profile[pc]);
  }
  for (size_t i = 0; i < hmlenu(places); i++) {
    const char *file = ptx_file_path(kernel->module, places[i].key.file);
    char *text = xasprintf("%s\n%s", name, file ? file : "PTX");
    journal_add(journal,
                &(Record){RECORD_LINE, text, .line = {places[i].key.line, places[i].profile}});
    free(text);
  }
  hmfree(places);
}
