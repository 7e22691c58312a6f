/* Guesses at when twin registers that are apart agree all the same: while their entry is in use,
 * say. They come from random runs, and may be false. */
#pragma once

#include "tb/signoff/miter.h"

/* Literals that were true in every cycle of those runs. The caller frees them.
 *
 * Twins may differ so seldom that any number of conditions would seem to rule it out. With
 * `scrambles` they get unrelated values before a reset, and differ for as long as they mean
 * nothing.
 */
Word agreements_guess(Machine *machine, const Miter *miter, unsigned cycles, bool scrambles);
