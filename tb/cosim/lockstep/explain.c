/* The message for a failed cycle. */
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "tb/cosim/lockstep/unit.h"
#include "tb/cosim/verilator/run.h"

enum { LINE_WIDTH = 100, SHORTEST_NAME_WIDTH = 12 };

static int column_width(const Signals *outputs, const PortOut *out, const char *title) {
  size_t width = strlen(title);
  FOR_EACH_SIGNAL(output, outputs) {
    char *text = signal_format(output, out);
    width = MAX(width, strlen(text));
    free(text);
  }
  return (int)width;
}

static void print_outputs(FILE *stream, const SchedulerUnit *unit) {
  const Signals *outputs = &unit->port->outputs;
  const char *title = unit->rtl ? "rtl" : "reference";
  int names = SHORTEST_NAME_WIDTH;
  FOR_EACH_SIGNAL(output, outputs) names = MAX(names, (int)strlen(output->name) + 4);
  bool paired = unit->rtl && unit->reference;
  int left = paired ? column_width(outputs, &unit->expected, "reference") : 0;
  int right = column_width(outputs, &unit->out, title);
  fprintf(stream, "\n  %*s%*s   %*s", names, "", left, paired ? "reference" : "", right, title);
  FOR_EACH_SIGNAL(output, outputs) {
    char *expected = paired ? signal_format(output, &unit->expected) : xstrdup("");
    char *actual = signal_format(output, &unit->out);
    fprintf(stream, "\n  %s_o%*s%*s   %*s%s", output->name, names - (int)strlen(output->name) - 2,
            "", left, expected, right, actual,
            paired && strcmp(expected, actual) != 0 ? "   <" : "");
    free(expected);
    free(actual);
  }
}

/* Items follow each other on a line for as long as they fit. */
typedef struct {
  FILE *stream;
  size_t column;
} Flow;

static void flow_add(Flow *flow, char *item) {
  bool wraps = flow->column + strlen(item) + 4 > LINE_WIDTH;
  if (wraps) flow->column = 0;
  flow->column += (size_t)fprintf(flow->stream, "%s%s", wraps ? "\n  " : "    ", item);
  free(item);
}

/* An array has an element for each warp or SM; only those in dispute are shown. */
static void print_input(Flow *flow, const Signal *input, const PortIn *in, const SmMask *disputed) {
  if (input->count > 1) {
    for (unsigned k = 0; k < input->count; k++)
      if (sm_mask_has(disputed, k))
        flow_add(flow,
                 xasprintf("%s_i[%u]: %u", input->name, k, (unsigned)signal_get(input, in, k)));
    return;
  }
  char *value = signal_format(input, in);
  flow_add(flow, xasprintf("%s_i: %s", input->name, value));
  free(value);
}

static SmMask in_dispute(const SchedulerUnit *unit, const PortIn *in) {
  const PortOut *actual = &unit->out, *expected = &unit->expected;
  SmMask disputed = {0};
  if (!unit->failure.mismatch) return disputed;
  if (unit->port->params.kind == PORT_WARP)
    return (SmMask){{(actual->warp.issue ^ expected->warp.issue) & in->warp.ready}};
  if (actual->block.valid) sm_mask_set(&disputed, actual->block.sm % BLOCK_MAX_SMS, true);
  if (expected->block.valid) sm_mask_set(&disputed, expected->block.sm % BLOCK_MAX_SMS, true);
  return disputed;
}

static void print_inputs(FILE *stream, const SchedulerUnit *unit, const PortIn *in) {
  SmMask disputed = in_dispute(unit, in);
  Flow flow = {stream, LINE_WIDTH};
  FOR_EACH_SIGNAL(input, &unit->port->inputs) {
    if (input->role == SIGNAL_EVENT && !signal_get(input, in, 0)) continue;
    if (input->role == SIGNAL_EVENT) flow.column = LINE_WIDTH;
    if (signal_matters(input, in)) print_input(&flow, input, in, &disputed);
  }
}

char *unit_explain(const SchedulerUnit *unit, const PortIn *in, const char *who, const char *when) {
  const Failure *failure = &unit->failure;
  char *stop = failure->stop ? verilator_real_paths(&unit->setup.dut->design, failure->stop) : NULL;
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  if (failure->stop)
    fprintf(stream, "%s stopped %s\n  %s", who, when, stop);
  else if (failure->mismatch)
    fprintf(stream, "%s disagrees with the reference %s", who, when);
  else
    fprintf(stream, "%s breaks a rule of the port %s", who, when);
  if (failure->rule) fprintf(stream, "\n  rule broken: %s", failure->rule);
  if (!failure->stop) print_outputs(stream, unit);
  print_inputs(stream, unit, in);
  if (!unit->setup.no_monitor) monitor_describe(&unit->monitor, stream);
  fclose(stream);
  free(stop);
  return text;
}
