/* Passes on what the SMs have to tell the dispatcher, the observer and the program. Private to
 * csim/gpu. */
#pragma once
#include "csim/gpu/state.h"

/* One SM's notes; and those of several, in the order of their cycles and then of the SMs. */
void notes_pass_on(Gpu *gpu, Site *site);
void notes_merge(Gpu *gpu, const SmMask *sms);
