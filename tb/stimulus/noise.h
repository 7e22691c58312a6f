/* Noise: random values on the optional inputs that no stimulus shapes, going by the port's table
 * alone. The monitor's repairs then make them keep whatever the model promises of them. */
#pragma once

#include "base/random.h"
#include "tb/cosim/port/port.h"

typedef struct {
  const Signal *inputs[PORT_MAX_SIGNALS];
  uint8_t odds[PORT_MAX_SIGNALS]; /* per cent of cycles with an event or a change */
  unsigned count;
} Noise;

void noise_start(Noise *noise, const Port *port, InputSet shaped, Random *random);

/* Turns the previous cycle's values into the next. */
void noise_next(const Noise *noise, Random *random, PortIn *in);
