/* On its own, so that it can be optimised with the timing model. */
#include "csim/exec/paths.h"

Step exec_step(Warp *warp, Access *access) { return step(warp, access); }
