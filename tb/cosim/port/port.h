/* Both scheduler ports, described as data.
 *
 * A Port lists the parameters and signals of one port at one size. Harnesses, comparison, messages,
 * replays, vectors and waves are all driven by these lists, and know neither port by name. */
#pragma once

#include <stddef.h>

#include "csim/config/config.h"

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
} PortParams;

enum { PORT_IN_WORDS = sizeof(WarpIn) / sizeof(uint64_t) };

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

typedef enum {
  SIGNAL_LEVEL,  /* a number that always has a meaning */
  SIGNAL_SET,    /* the same, with a bit for each warp or SM */
  SIGNAL_EVENT,  /* a flag that is high for one cycle */
  SIGNAL_DETAIL, /* means nothing unless one of the events just before it in the list is high */
} SignalRole;

/* A field of the port's C struct, and the Verilog port NAME_i or NAME_o. */
typedef struct {
  const char *name;
  SignalRole role;
  unsigned offset, size; /* in bytes: of the field, and of one element */
  unsigned bits, count;  /* element k is bits [k * bits +: bits] of the Verilog port */
} Signal;

enum { PORT_MAX_SIGNALS = 40 };

typedef struct {
  Signal list[PORT_MAX_SIGNALS + 1]; /* ends with a NULL name */
  unsigned size;                     /* of the C struct */
} Signals;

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
} Port;

PortParams port_params(const GpuConfig *config, PortKind kind);
Port port_describe(const PortParams *params);

/* The list ends with a NULL name. */
const Parameter *port_parameters(PortKind kind);
char *parameter_verilog_name(const Parameter *parameter); /* the caller frees it */
uint32_t parameter_get(const Parameter *parameter, const PortParams *params);
void parameter_set(const Parameter *parameter, PortParams *params, uint32_t value);

const char *port_policy_name(const PortParams *params);
bool port_set_policy(PortParams *params, const char *name, Error *error);

#define FOR_EACH_SIGNAL(signal, signals) \
  for (const Signal *signal = (signals)->list; signal->name; signal++)

/* Or NULL. */
const Signal *signals_find(const Signals *signals, const char *name);

/* Wide enough for one element of any signal. */
__extension__ typedef unsigned __int128 Value;

/* `record` is the port's struct of inputs or of outputs. */
Value signal_get(const Signal *signal, const void *record, unsigned element);
void signal_set(const Signal *signal, void *record, unsigned element, Value value);

/* False for the detail of an event that is not happening. */
bool signal_matters(const Signal *signal, const void *record);

/* A number, or a set as in "0-3 7" and "none". The caller frees it. */
char *signal_format(const Signal *signal, Value value);

/* The first signal on which two records differ, or NULL. */
const Signal *signals_differ(const Signals *signals, const void *a, const void *b);
