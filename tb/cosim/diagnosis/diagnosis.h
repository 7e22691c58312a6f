/* Why a unit failed, as far as playing its inputs again and again can tell. */
#pragma once

#include "tb/cosim/diagnosis/suspects.h"

enum { MOST_DISPUTED = 4 };

typedef struct {
  Register *registers;
  History *history;
  char *broken; /* the rule, or why the Verilog stopped; NULL for a mere mismatch */
  Causes causes;
  Suspect *suspects;
  const Signal *wrong; /* the output at fault, if that is known */
  unsigned *disputed;  /* the warps or SMs that it is wrong about; else those of the last events */
} Diagnosis;

/* The setup's variant must show its registers. Returns NULL if the unit passes. */
Diagnosis *diagnose(const UnitSetup *setup, const Trace *trace);
void diagnosis_free(Diagnosis *diagnosis); /* which may be NULL */

/* Adds indented lines to the failure's message: the events, the causes and the registers. */
void diagnosis_append(const Diagnosis *diagnosis, Error *failure);

/* A suspect's name; and its line of the message, as one phrase. The caller frees them. */
char *diagnosis_name(const Suspect *suspect);
char *diagnosis_remark(const Diagnosis *diagnosis, const Suspect *suspect);
