/* A probe puts one unit into a waveform, in the scope `smN` or `dispatcher`:
 *
 *   failed     rises in the cycle in which this unit fails
 *   port       the reset, the inputs and the unit's outputs
 *   reference  the reference's outputs, when it runs beside the RTL
 *   warps      each warp's state and PC, as the model sees them
 *   rtl        every net and register of the Verilog
 */
#pragma once

#include "tb/cosim/lockstep/unit.h"
#include "tb/cosim/wave/wave.h"

typedef struct {
  Wave *wave;
  WaveGroup failed, reset, inputs, outputs, reference, warps, rtl;
} Probe;

/* It serves any unit started with `setup`, whose shim must be a traced variant or NULL. */
void probe_attach(Probe *probe, Wave *wave, const UnitSetup *setup, unsigned sm, bool with_warps);
void probe_free(Probe *probe);

/* The name of a unit's scope. The caller frees it. */
char *probe_scope(const Port *port, unsigned sm);

/* After the unit's step, and after wave_move_to. */
void probe_sample(Probe *probe, const SchedulerUnit *unit, const PortIn *in, bool reset);
void probe_sample_warps(Probe *probe, const SmView *view);
