/* The options of ptxas that change how a module runs. A fat binary carries them beside its PTX. */
#pragma once

#include "csim/ptx/ptx.h"

/* `options` is ptxas's command line. -dlcm gives its cache operator to each global or generic load
 * that has no qualifier. -maxrregcount bounds each kernel that has no bounds of its own. */
void ptx_apply_options(PtxModule *module, const char *options);
