#include "sw/synth/target.h"

const char *const synth_target_names[SYNTH_TARGETS] = {"asic", "ice40", "xilinx"};
