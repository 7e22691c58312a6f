#include "csim/sched/signals.h"

_Static_assert((int)WARP_INPUTS <= PORT_MAX_SIGNALS && (int)BLOCK_INPUTS <= PORT_MAX_SIGNALS,
               "an InputSet has a bit for each input");

static void link_to_events(Signal *detail, const Signal *first) {
  const Signal *event = detail;
  while (event->role == SIGNAL_DETAIL) event--;
  for (; event >= first && event->role == SIGNAL_EVENT; event--) {
    detail->events |= event->self;
    detail->event_offset = event->offset;
    detail->event_count++;
  }
}

static void append(Signals *signals, Signal signal) {
  Signal *end = signals->list;
  while (end->name) end++;
  *end = signal;
  end->self = (InputSet)1 << (end - signals->list);
  if (end->role == SIGNAL_DETAIL) link_to_events(end, signals->list);
}

static unsigned whole_words(unsigned bytes) { return (bytes + 7) / 8 * 8; }

#define SIGNAL(Struct, type, field, role, bits, count, optional)                      \
  (Signal) {                                                                          \
    #field, group, SIGNAL_##role, offsetof(Struct, field), sizeof(type), bits, count, \
        .is_optional = optional                                                       \
  }

void warp_signals(const WarpParams *params, Signals *inputs, Signals *outputs) {
  const unsigned WARPS = params->warps, BLOCKS = params->blocks, SLOTS = params->slots;
  const char *group;
  *inputs = (Signals){.size = sizeof(WarpIn)};
  *outputs = (Signals){.size = whole_words(offsetof(WarpOut, stats))};
#define PORT_TABLE "csim/sched/warp_signals.def"
#define ON_GROUP(title) group = title;
#define ON_INPUT(optional, is_array, type, name, role, bits, ...) \
  append(inputs, SIGNAL(WarpIn, type, name, role, bits, (is_array) ? WARPS : 1, optional));
#define ON_OUTPUT(type, name, role, bits, ...) \
  append(outputs, SIGNAL(WarpOut, type, name, role, bits, 1, false));
#include "csim/sched/rows.def"
}

void block_signals(const BlockParams *params, Signals *inputs, Signals *outputs) {
  const unsigned SMS = params->sms;
  const char *group;
  *inputs = (Signals){.size = sizeof(BlockIn)};
  *outputs = (Signals){.size = whole_words(offsetof(BlockOut, stats))};
#define PORT_TABLE "csim/sched/block_signals.def"
#define ON_WIDTH(id, bits) const unsigned id = bits;
#define ON_GROUP(title) group = title;
#define ON_INPUT(optional, is_array, type, name, role, bits, ...) \
  append(inputs, SIGNAL(BlockIn, type, name, role, bits, (is_array) ? SMS : 1, optional));
#define ON_OUTPUT(type, name, role, bits, ...) \
  append(outputs, SIGNAL(BlockOut, type, name, role, bits, 1, false));
#include "csim/sched/rows.def"
}

InputSet signals_keep(Signals *inputs, InputSet reads) {
  InputSet kept = 0;
  FOR_EACH_SIGNAL(input, inputs) {
    if (!input->is_optional || reads & input->self) kept |= input->self | input->events;
  }
  Signal *end = inputs->list;
  FOR_EACH_SIGNAL(input, inputs) {
    if (kept & input->self) *end++ = *input;
  }
  *end = (Signal){0};
  return kept;
}

static void add_byte(InputLayout *layout, unsigned offset) {
  unsigned word = offset - offset % 8;
  if (!layout->count || layout->words[layout->count - 1].offset != word)
    layout->words[layout->count++].offset = word;
  layout->words[layout->count - 1].mask |= UINT64_C(0xff) << offset % 8 * 8;
}

void inputs_lay_out(InputLayout *layout, const Signals *inputs) {
  memset(layout, 0, sizeof *layout);
  FOR_EACH_SIGNAL(input, inputs) {
    for (unsigned k = 0; k < input->count; k++)
      for (unsigned byte = 0; 8 * byte < input->bits; byte++)
        add_byte(layout, input->offset + k * input->size + byte);
  }
}

unsigned inputs_packed_bit(const InputLayout *layout, unsigned offset) {
  unsigned word = 0;
  while (layout->words[word].offset + 8 <= offset) word++;
  return 64 * word + 8 * (offset % 8);
}
