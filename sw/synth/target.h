/* What a design can be synthesized for. Each target has a script of its name in constraints/. */
#pragma once

typedef enum { SYNTH_ASIC, SYNTH_ICE40, SYNTH_XILINX, SYNTH_TARGETS } SynthTarget;

extern const char *const synth_target_names[SYNTH_TARGETS];
