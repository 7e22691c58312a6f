/* A design in its harness as one graph, and its properties as goals on that. */
#pragma once

#include "tb/cosim/verilator/design.h"
#include "tb/formal/circuit/circuit.h"
#include "tb/formal/engine/simulation.h"
#include "tb/formal/property.h"

/* What a goal is for. Those of one property are its instances, and all must hold. A cover's goal is
 * that it is never reached. */
typedef enum {
  ROLE_LEMMA,   /* it belongs to no property, and may be false */
  ROLE_CHECKED, /* a simulation checks it too */
  ROLE_CLAIM,   /* only the proofs do */
  ROLE_STILL,   /* quiet_o keeps some registers still. That is more than the port asks, */
  ROLE_QUIET,   /* and if it holds of all, so do these */
} Role;

typedef struct {
  Role role;
  size_t property;
} Purpose;

/* The arrays are stb_ds's. */
typedef struct {
  Aig aig;
  Circuit circuit;
  Goals goals;        /* `watched` is the harness's struct of inputs */
  Purpose *purposes;  /* of each goal */
  InputGroup *groups; /* the free inputs from which those are made */
  Word outputs;
} Model;

/* Adds the properties, all unknown. One that cannot be tried has no goal, and its `method` says
 * why. Leaves a model to be freed, even when it fails. */
bool model_open(Model *model, const Design *design, Property **properties, Error *error);
void model_free(Model *model);
