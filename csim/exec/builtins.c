/* The functions that a kernel may call without defining them: printf, assert, malloc and free, and
 * those of the device runtime. */
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "csim/exec/real.h"
#include "csim/exec/spaces.h"

enum { MAX_FIELD_WIDTH = 1 << 16 };

/* One thread's call. After a fault, reads give zeros. */
typedef struct {
  Warp *warp;
  const Op *op;
  unsigned lane;
  bool has_faulted;
} Caller;

static uint64_t argument(const Caller *caller, unsigned i) {
  return place_read(caller->warp, &caller->op->call->arguments[i], caller->lane);
}

static void give_result(const Caller *caller, uint64_t value) {
  const Place *results = caller->op->call->results;
  if (arrlenu(results)) place_write(caller->warp, results, caller->lane, value);
}

static uint64_t read_value(Caller *caller, uint64_t address, unsigned bytes) {
  uint64_t value = 0;
  if (caller->has_faulted) return 0;
  const uint8_t *at = generic_bytes(caller->warp, caller->op, caller->lane, address, bytes);
  caller->has_faulted = !at;
  if (at) memcpy(&value, at, bytes);
  return value;
}

/* Returns an stb_ds array that ends in a NUL. */
static char *read_string(Caller *caller, uint64_t address, size_t most) {
  char *text = NULL;
  for (char c; arrlenu(text) < most && (c = (char)read_value(caller, address++, 1));)
    arrput(text, c);
  arrput(text, '\0');
  return text;
}

typedef struct {
  Caller caller;
  uint64_t next; /* the address of the next value */
  unsigned used;
  FILE *out;
} Printer;

static uint64_t next_value(Printer *printer, unsigned bytes) {
  printer->next = (printer->next + bytes - 1) / bytes * bytes + bytes;
  printer->used++;
  return read_value(&printer->caller, printer->next - bytes, bytes);
}

static int read_number(Printer *printer, const char **format) {
  long value = 0;
  if (**format == '*') {
    value = (int32_t)next_value(printer, 4);
    ++*format;
  } else {
    for (; **format >= '0' && **format <= '9'; ++*format)
      value = MIN(10 * value + (**format - '0'), MAX_FIELD_WIDTH);
  }
  return (int)MAX(MIN(value, MAX_FIELD_WIDTH), -MAX_FIELD_WIDTH);
}

static uint64_t next_integer(Printer *printer, const char *size, size_t length, bool is_signed) {
  if (length && size[0] != 'h') return next_value(printer, 8);
  static const Form forms[][2] = {{FORM_U32, FORM_S32}, {FORM_U16, FORM_S16}, {FORM_U8, FORM_S8}};
  return form_extend(forms[MIN(length, 2)][is_signed], (uint32_t)next_value(printer, 4));
}

/* Prints the conversion that starts at `start`, and returns its end. The host's printf sees only a
 * format rebuilt from known parts. */
static const char *convert(Printer *printer, const char *start) {
  const char *at = start + 1, *flags = at;
  int flag_count = (int)MIN(strspn(flags, "-+ #0"), 8);
  at += strspn(flags, "-+ #0");
  int width = read_number(printer, &at), precision = -1;
  if (*at == '.') at++, precision = read_number(printer, &at);
  const char *size = at;
  size_t size_length = strspn(size, "hlLzjt");
  char kind = size[size_length], format[24];
  bool is_integer = kind && strchr("diouxX", kind);
  snprintf(format, sizeof format, "%%%.*s*.*%s%c", flag_count, flags, is_integer ? "l" : "", kind);

  if (is_integer) {
    uint64_t value = next_integer(printer, size, size_length, kind == 'd' || kind == 'i');
    fprintf(printer->out, format, width, precision, value);
  } else if (kind && strchr("aAeEfFgG", kind)) {
    fprintf(printer->out, format, width, precision, real_decode(PTX_F64, next_value(printer, 8)));
  } else if (kind == 'c') {
    fprintf(printer->out, format, width, -1, (int)next_value(printer, 4));
  } else if (kind == 'p') {
    fprintf(printer->out, format, width, -1, (void *)next_value(printer, 8));
  } else if (kind == 's') {
    uint64_t address = next_value(printer, 8);
    char *text = address ? read_string(&printer->caller, address, (size_t)precision) : NULL;
    fprintf(printer->out, format, width, precision, text ? text : "(null)");
    arrfree(text);
  } else {
    fwrite(start, 1, kind == '%' ? 1 : (size_t)(size - start) + size_length + (kind != 0),
           printer->out);
  }
  return size + size_length + (kind != 0);
}

static bool print(Caller caller) {
  const Launch *launch = caller.warp->launch;
  if (argument(&caller, 0) == 0) {
    give_result(&caller, UINT64_MAX);
    return true;
  }
  char *text = NULL;
  size_t length = 0;
  Printer printer = {caller, argument(&caller, 1), 0, open_memstream(&text, &length)};
  char *format = read_string(&printer.caller, argument(&caller, 0), SIZE_MAX);
  for (const char *at = format; *at;) {
    if (*at == '%')
      at = convert(&printer, at);
    else
      fputc(*at++, printer.out);
  }
  fclose(printer.out);
  if (launch->print && !printer.caller.has_faulted) launch->print(launch->context, text, length);
  give_result(&caller, printer.used);
  arrfree(format);
  free(text);
  return !printer.caller.has_faulted;
}

static Step run_printf(Warp *warp, const Op *op, LaneMask lanes) {
  FOR_LANES(l, lanes)
    if (!print((Caller){warp, op, l, false})) return STEP_FAULT;
  return STEP_NEXT;
}

static Step run_assert(Warp *warp, const Op *op, LaneMask lanes) {
  Caller caller = {warp, op, first_lane(lanes), false};
  char *condition = read_string(&caller, argument(&caller, 0), FAULT_TEXT_BYTES);
  char *file = read_string(&caller, argument(&caller, 1), FAULT_TEXT_BYTES);
  if (!caller.has_faulted)
    warp_fault(warp, op, caller.lane, FAULT_ASSERT, "%s:%u: Assertion `%s` failed", file,
               (unsigned)argument(&caller, 2), condition);
  arrfree(condition);
  arrfree(file);
  return STEP_FAULT;
}

static Step run_malloc(Warp *warp, const Op *op, LaneMask lanes) {
  FOR_LANES(l, lanes) {
    Caller caller = {warp, op, l, false};
    give_result(&caller,
                device_allocate_flagged(warp->launch->memory, argument(&caller, 0), DEVICE_HEAP));
  }
  return STEP_NEXT;
}

static Step run_free(Warp *warp, const Op *op, LaneMask lanes) {
  Launch *launch = warp->launch;
  launch_forget_reach(launch);
  FOR_LANES(l, lanes) {
    uint64_t address = argument(&(Caller){warp, op, l, false}, 0);
    bool is_in_heap = device_flags(launch->memory, address, &(Allocation){0}) & DEVICE_HEAP;
    if (address == 0 || (is_in_heap && device_free(launch->memory, address))) continue;
    warp_fault(warp, op, l, FAULT_ILLEGAL_ADDRESS,
               "free of 0x%lx, which is not an allocation of malloc's", address);
    launch->fault.address = address;
    return STEP_FAULT;
  }
  return STEP_NEXT;
}

static bool store_answer(const Caller *caller, const DeviceCall *call) {
  uint64_t address = call->arguments[0].number;
  Space space = space_resolve(&address);
  if (!space_check(caller->warp, caller->op, caller->lane, space, &(uint64_t){address},
                   call->answer_bytes, true))
    return false;
  if (space == SPACE_GLOBAL) space_gather(caller->warp, address, call->answer_bytes);
  memcpy(image_at(space_image(caller->warp, space), address, caller->lane), &call->answer,
         call->answer_bytes);
  return true;
}

static DeviceArgument whole_argument(const Caller *caller, unsigned i) {
  DeviceArgument whole = {.number = argument(caller, i)};
  Place rest = caller->op->call->arguments[i];
  if (rest.bytes <= sizeof whole.number) return whole;
  rest.offset += (uint32_t)sizeof whole.number;
  rest.bytes -= (uint32_t)sizeof whole.number;
  whole.words[2] = (uint32_t)place_read(caller->warp, &rest, caller->lane);
  return whole;
}

static Step run_device_call(Warp *warp, const Op *op, LaneMask lanes) {
  Launch *launch = warp->launch;
  launch->changes++;
  FOR_LANES(l, lanes) {
    Caller caller = {warp, op, l, false};
    DeviceCall call = {op->instruction->operands[1].function->name + strlen(DEVICE_CALL_PREFIX),
                       .block = warp->block->number, .thread = warp->index * WARP_LANES + l};
    for (unsigned i = 0; i < MIN(arrlenu(op->call->arguments), DEVICE_CALL_MAX_ARGUMENTS); i++)
      call.arguments[i] = whole_argument(&caller, i);
    if (launch->serve) launch->serve(launch->context, &call);
    if (call.answer_bytes && !store_answer(&caller, &call)) return STEP_FAULT;
    give_result(&caller, call.result);
  }
  return STEP_NEXT;
}

void builtin_mark(Kernel *kernel, const Op *op) {
  kernel->reads_directly |= op->run == run_printf;
  kernel->is_exclusive |=
      op->run == run_malloc || op->run == run_free || op->run == run_device_call;
}

Handler *builtin_handler(const char *name, const Call *call) {
  static const struct {
    const char *name;
    size_t arguments;
    Handler *run;
  } builtins[] = {{"vprintf", 2, run_printf},
                  {"__assertfail", 5, run_assert},
                  {"malloc", 1, run_malloc},
                  {"free", 1, run_free}};
  for (size_t i = 0; i < COUNT_OF(builtins); i++)
    if (strcmp(name, builtins[i].name) == 0 && arrlenu(call->arguments) == builtins[i].arguments)
      return builtins[i].run;
  return has_prefix(name, DEVICE_CALL_PREFIX) ? run_device_call : NULL;
}
