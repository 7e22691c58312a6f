/* Both scheduler ports, described as data.
 *
 * A Port lists the parameters and signals of one port at one size. Harnesses, comparison, messages,
 * replays, vectors and waves are all driven by these lists, and know neither port by name. */
#pragma once

#include <stddef.h>

#include "csim/config/config.h"
#include "csim/sched/signals.h"

typedef enum { PORT_WARP, PORT_BLOCK, PORT_KINDS } PortKind;

typedef struct {
  const char *name;   /* "warp" */
  const char *title;  /* "warp scheduler" */
  const char *module; /* the top module of a user's file */
  const char *folder; /* of the built-in Verilog, under rtl/ */
  const char *const *policies;
  unsigned policy_count, version;
} PortInfo;

extern const PortInfo port_infos[PORT_KINDS];

bool port_find(const char *name, PortKind *kind, Error *error);

typedef struct {
  PortKind kind;
  union {
    WarpParams warp;
    BlockParams block;
  };
  RtlSettings rtl;
} PortParams;

/* Large, and mostly unused: in every cycle, go by the port's layout. */
typedef union {
  uint64_t words[PORT_IN_WORDS];
  WarpIn warp;
  BlockIn block;
} PortIn;

typedef union {
  uint64_t words[sizeof(WarpOut) / sizeof(uint64_t)];
  WarpOut warp;
  BlockOut block;
} PortOut;

typedef struct {
  const char *name; /* in lower case */
  unsigned offset;  /* of a uint32_t in PortParams */
  uint32_t least, most;
  bool is_size; /* and not a constant of some policy; the sizes come first */
} Parameter;

typedef struct {
  PortParams params;
  const PortInfo *info;
  Signals inputs, outputs;
  InputSet reads;     /* the same inputs, as a set */
  InputLayout layout; /* and where they lie */
} Port;

PortParams port_params(const GpuConfig *config, PortKind kind);

/* With every input, or with only those that a unit is given if it reads `reads`. */
Port port_describe(const PortParams *params);
Port port_reading(const PortParams *params, InputSet reads);

/* Adds a scheduler's own counters to the outputs. Their names must outlive the port. */
void port_add_stats(Port *port, const PortStats *stats);

/* Those of the built-in policy. */
PortStats port_policy_stats(const PortParams *params);

/* The list ends with a NULL name. */
const Parameter *port_parameters(PortKind kind);
char *parameter_verilog_name(const Parameter *parameter); /* the caller frees it */
uint32_t parameter_get(const Parameter *parameter, const PortParams *params);
void parameter_set(const Parameter *parameter, PortParams *params, uint32_t value);

const char *port_policy_name(const PortParams *params);
bool port_set_policy(PortParams *params, const char *name, Error *error);

/* Or NULL. */
const Signal *signals_find(const Signals *signals, const char *name);

/* One element of a signal; of a set of SMs, its first word. */
typedef uint64_t Value;

/* `record` is the port's struct of inputs or of outputs. */
Value signal_get(const Signal *signal, const void *record, unsigned element);
void signal_set(const Signal *signal, void *record, unsigned element, Value value);

/* False for the detail of an event that is not happening. */
bool signal_matters(const Signal *signal, const void *record);

/* A number, or a set as in "0-3 7" and "none". The caller frees it. */
char *signal_format(const Signal *signal, const void *record);

/* The first signal on which two records differ, or NULL. */
const Signal *signals_differ(const Signals *signals, const void *a, const void *b);
