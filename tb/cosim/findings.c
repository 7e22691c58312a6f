#include "tb/cosim/findings.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/shell_word.h"
#include "tb/cosim/replay/shrink.h"

/* A unit that starts from reset in the middle of a run often falls into step: its warps come and
 * go, or the landmarks bring them back. Whether it has is seen by its failing. */
static bool find_failing_trace(Findings *findings) {
  Evidence *evidence = &findings->evidence;
  if (recorder_is_whole(&findings->recorder)) {
    evidence->trace = recorder_trace(&findings->recorder, false);
    return evidence->trace.steps;
  }
  for (int with_landmarks = 0; with_landmarks < 2; with_landmarks++) {
    evidence->trace = recorder_trace(&findings->recorder, with_landmarks);
    if (cut_at_failure(&evidence->setup, &evidence->trace, findings->failure)) return true;
    trace_free(&evidence->trace);
  }
  return false;
}

/* An absolute name is given by one who reads the message in another folder, as after a sweep. */
static void append_heddle_run(const EvidencePlace *place, Error *error) {
  if (place->folder && place->name && *place->name == '/') {
    char *folder = shell_word(place->folder);
    error_append(error, "cd %s && ", folder);
    free(folder);
  }
  error_append(error, "heddle run");
}

static void advise(const Findings *findings, const EvidencePlace *place, const char *command,
                   Error *error) {
  unsigned sm = findings->evidence.sm;
  error_append(error, "\n  There is no replay: the failure needs more of the run than was kept.");
  if (findings->is_in_wave) {
    char *word = shell_word(place->spared);
    error_append(error, "\n  waveform: heddle wave %s", word);
    free(word);
  }
  if (recorder_would_be_whole(&findings->recorder, RECORD_NAMED_BYTES)) {
    error_append(error, "\n  to get one, and its waveform: ");
    append_heddle_run(place, error);
    if (findings->evidence.setup.dut->design.port.params.kind == PORT_WARP)
      error_append(error, " --record sm%u %s", sm, command);
    else
      error_append(error, " --record dispatcher %s", command);
    return;
  }
  if (findings->is_in_wave) return;
  Claim claim = place_claim(place);
  error_append(error, "\n  to get its waveform: ");
  append_heddle_run(place, error);
  error_append(error, " --wave %s --wave-sms %u --wave-cycles %" PRIu64 "- %s", claim.wave.word, sm,
               findings->cycle - MIN(findings->cycle, EVIDENCE_WAVE_CYCLES), command);
  place_release(&claim);
}

void findings_explain(Findings *findings, const EvidencePlace *place, const char *command,
                      Error *error) {
  fail_with(error, STATUS_MISMATCH, "%s", findings->explanation);
  findings->evidence.place = *place;
  findings->evidence.setup.no_monitor = false; /* it repairs the inputs */
  if (find_failing_trace(findings))
    evidence_leave(&findings->evidence, error);
  else
    advise(findings, place, command, error);
  trace_free(&findings->evidence.trace);
}

void findings_free(Findings *findings) {
  if (!findings) return;
  free(findings->explanation);
  free(findings->origin);
  free(findings->kernel);
  recorder_free(&findings->recorder);
  free(findings);
}

Findings *findings_earliest(const Verdict *verdicts, size_t count) {
  Findings *earliest = NULL;
  for (size_t i = 0; i < count; i++) {
    Findings *findings = verdicts[i].findings;
    if (findings && (!earliest || findings->cycle < earliest->cycle)) earliest = findings;
  }
  return earliest;
}
