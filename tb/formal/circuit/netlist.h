/* One flat module of Yosys's RTLIL, with no processes or memories, as cells on one-bit nets. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef uint32_t Net;
enum { NET_0, NET_1, NET_X, NET_FIRST };

typedef struct {
  const char *name; /* with no backslash; "" for one that Yosys made up */
  Net first;
  unsigned width;
  bool is_tagged; /* it has the attribute `heddle_cut` */
} Wire;

/* A register's D is PIN_A and its Q is PIN_Y. A check's enable is PIN_S. */
typedef enum { PIN_A, PIN_B, PIN_S, PIN_CLOCK, PIN_Y, PINS } Pin;

typedef struct {
  const char *type, *name; /* a plain connection is a "$buf" */
  Net *pins[PINS];
  bool a_signed, b_signed, on_falling_edge, is_cover;
  bool is_premise; /* it has the attribute `heddle_premise` */
  unsigned level;  /* its attribute `heddle_level`, or 0 */
  int tag;         /* its attribute `heddle_tag`, or -1 */
} Cell;

/* The arrays are stb_ds's. */
typedef struct {
  char *text;  /* the names point into it */
  Wire *wires; /* in the order of their nets */
  struct {
    char *key;
    size_t value;
  } *wire_numbers;
  Cell *cells;
  uint8_t *initial; /* of each net: NET_0, NET_1 or NET_X */
} Netlist;

/* Takes the text. Leaves a netlist to be freed, even when it fails. */
bool netlist_parse(Netlist *netlist, char *text, Error *error);
void netlist_release(Netlist *netlist);

const Wire *netlist_wire(Netlist *netlist, const char *name); /* or NULL */
const Wire *netlist_wire_of(const Netlist *netlist, Net net);

/* What the elements of an array, or the copies of a block, have in common. The caller frees it. */
char *name_without_indices(const char *name);
