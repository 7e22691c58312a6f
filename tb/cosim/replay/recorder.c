#include "tb/cosim/replay/recorder.h"

#include <string.h>

#include "base/alloc.h"

enum { WORDS_IN_MEMORY = 4096 }; /* few, since every SM's recorder competes for the host's cache */

static void spill(Recorder *recorder) {
  Trace *trace = &recorder->trace;
  if (!recorder->spill && (recorder->spill = tmpfile())) setvbuf(recorder->spill, NULL, _IONBF, 0);
  recorder->spilled += trace->used;
  recorder->lost =
      !recorder->spill || recorder->spilled > RECORDER_LIMIT / sizeof(uint64_t) ||
      fwrite(trace->words, sizeof(uint64_t), trace->used, recorder->spill) != trace->used;
  trace->used = 0;
}

void recorder_add(Recorder *recorder, uint64_t cycle, const PortIn *in) {
  if (recorder->lost) return;
  if (recorder->trace.used >= WORDS_IN_MEMORY) spill(recorder);
  trace_add(&recorder->trace, cycle, false, in);
}

bool recorder_take(Recorder *recorder, Trace *trace) {
  if (recorder->spill && !recorder->lost) spill(recorder);
  if (recorder->lost) return false;
  *trace = recorder->trace;
  recorder->trace = (Trace){0};
  if (!recorder->spill) return true;
  trace->used = trace->capacity = recorder->spilled;
  trace->words = xrealloc(trace->words, trace->used * sizeof(uint64_t));
  return !fseek(recorder->spill, 0, SEEK_SET) &&
         fread(trace->words, sizeof(uint64_t), trace->used, recorder->spill) == trace->used;
}

void recorder_free(Recorder *recorder) {
  if (recorder->spill) fclose(recorder->spill);
  trace_free(&recorder->trace);
  *recorder = (Recorder){0};
}
