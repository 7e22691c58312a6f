/* A diagnosis in a waveform, as the scope UNIT.why, for `heddle wave` to lead with:
 *
 *   scene          rises where the picture should begin
 *   text.broken    the rule or the assertion
 *   text.causeN    each sentence of the causes
 *   output.NAME_o  high throughout, for the wrong output
 *   events.MEMBER  the events of each warp or SM in dispute, and events.latest_of_N, its summary
 *   rankN.NAME     each suspect, and rankN.remark, its line of the message
 */
#pragma once

#include "tb/cosim/diagnosis/diagnosis.h"
#include "tb/cosim/wave/wave.h"

typedef struct Spotlight Spotlight;

/* For units of `setup`, which may have another variant than the diagnosis had. */
Spotlight *spotlight_attach(const Diagnosis *diagnosis, Wave *wave, const char *unit,
                            const UnitSetup *setup);
void spotlight_free(Spotlight *spotlight);

/* After each step that is filmed, and after wave_move_to. */
void spotlight_sample(Spotlight *spotlight, const SchedulerUnit *unit, const Step *step);
