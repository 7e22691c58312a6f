/* Which thread has read or written each word of device memory, while several run a launch's blocks.
 * A thread claims a word before it touches it, so no two ever race. Private to csim/exec. */
#pragma once

#include <stddef.h>

#include "csim/exec/addresses.h"

enum { MAX_CLAIMANTS = 127 };

typedef struct Claims Claims;

typedef enum { CLAIM_GRANTED, CLAIM_CONFLICTS, CLAIM_NO_ROOM } ClaimOutcome;

Claims *claims_create(void);
void claims_destroy(Claims *claims);
void claims_clear(Claims *claims); /* while no thread claims */

/* For some of the 32 words of the line at `offset` from DEVICE_BASE. It conflicts if another
 * claimant has written one, or has read one that this writes. */
ClaimOutcome claims_take(Claims *claims, unsigned claimant, uint64_t offset, uint32_t words,
                         bool writes);

/* Whether over half of the room is used. */
bool claims_are_crowded(const Claims *claims);
