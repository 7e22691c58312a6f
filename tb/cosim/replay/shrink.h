/* Shrinking a failure: cycles are dropped and inputs zeroed, as long as the unit still fails on the
 * same output or rule. The effort is bounded, to a few million clocks. */
#pragma once

#include "tb/cosim/replay/drive.h"

/* Ends `trace` at the step in which the unit fails, and returns true, if it fails as in `failure`.
 */
bool cut_at_failure(const UnitSetup *setup, Trace *trace, Failure failure);

/* Replaces `trace` with a short one whose cycles count from 0. Returns false, changing nothing, if
 * the unit does not fail on it. The setup stops skipping quiet clocks unless the failure needs
 * that. */
bool shrink(UnitSetup *setup, Trace *trace);
