/* Puts the Verilated harness (see harness.h) behind the C functions of shim.h.
 * It is compiled after prelude.h, together with the files that Verilator wrote. */
#include <verilated_syms.h>

#include <cstdarg>
#include <set>

#include "Vunit.h"
#include "Vunit__Syms.h"
#include "shim.h"

void Vunit___024root___eval_static(Vunit___024root *root);
void Vunit___024root___eval_initial(Vunit___024root *root);

/* Older Verilators have the body of Vunit::eval() as a function, without the bookkeeping for
 * threads that doubles a small unit's cost. */
#if VERILATOR_VERSION_INTEGER < 5030000
void Vunit___024root___eval(Vunit___024root *root);
__attribute__((noinline)) void Vunit___024root___eval_nba(Vunit___024root *root);
static void evaluate(Vunit &model) { Vunit___024root___eval(model.rootp); }

/* Flattened, a falling edge that nothing waits for comes to a few instructions. */
#define CLOCK_ATTRIBUTES __attribute__((flatten))
static void collect_garbage(Vunit &) {}
#else
/* Vunit::eval() would also compute all that a writable register feeds, in case it was written. This
 * goes through the same regions without that, and leaves a loop of logic for it to report. */
#define REGION(name, ...) Vunit___024root___eval_##name(model.rootp, ##__VA_ARGS__)
static void evaluate(Vunit &model) {
  int rounds = 100;
  REGION(sample);
  while (--rounds > 0 && REGION(ico, false)) continue;
  while (--rounds > 0 &&
         (REGION(act) || REGION(inact) || REGION(nba) || REGION(obs) || REGION(react)))
    continue;
  if (rounds <= 0) return model.eval();
  REGION(postponed);
}

#define CLOCK_ATTRIBUTES
static void collect_garbage(Vunit &model) { model.rootp->vlSymsp->__Vm_deleter.deleteAll(); }
#endif

CLOCK_ATTRIBUTES static void tick(Vunit &model) {
  Vunit___024root *root = model.rootp;
  root->tick_i = 1;
  evaluate(model);
  root->tick_i = 0;
  evaluate(model);
}

/* All that a step writes is in its own instance, so that threads may step several at once. */
struct alignas(VL_CACHE_LINE_BYTES) Rtl {
  Rtl(VerilatedContext *context, const char *name, bool silent)
      : silent{silent}, model{context, name} {}

  uint8_t steps = 0; /* when it wraps, objects that the Verilog has dropped are freed */
  bool silent;
  bool in_reset = true;
  bool resetting = true; /* registers may be random, so its assertions mean nothing */
  bool silenced = true;  /* drop what the Verilog prints */
  /* What it printed last, and is not yet on stderr: a failed assertion prints its name and stops.
   */
  std::string printed;
  std::string stop_reason;
  std::string stopped_at_power_on; /* why, if it did: a table that cannot be loaded, say */
  CoverCounters covers;
  Vunit model;
};

namespace {

struct Stopped {};

thread_local Rtl *running; /* for Verilator's calls to print and to stop, which name no instance */

void flush(Rtl *rtl) {
  if (!rtl->silenced) std::fputs(rtl->printed.c_str(), stderr);
  rtl->printed.clear();
}

/* Calls some of the model's code. Returns why it stopped, or NULL. */
template <typename Work>
const char *run(Rtl *rtl, Work work) {
  const char *why = nullptr;
  running = rtl;
  try {
    work();
  } catch (Stopped) {
    why = rtl->stop_reason.c_str();
  }
  if (VL_UNLIKELY(!rtl->printed.empty())) flush(rtl);
  return why;
}

/* Never destroyed: instances may be in use while the program's exit handlers run. */
VerilatedContext *shared_context() {
  static VerilatedContext *const context = new VerilatedContext;
  if (context->threads() != 1) context->threads(1);
  Verilated::threadContextp(context);
  return context;
}

[[noreturn]] void stop(const char *file, int line, const char *why) {
  running->stop_reason = std::string(file) + (line ? ":" + std::to_string(line) : "") + ": " + why;
  throw Stopped{};
}

/* An assertion has printed a line such as "Assertion failed in unit.harness.unit.NAME: WORDS".
 * That is taken back, or it would appear for each unit that fails beside the one reported. */
std::string why_it_stopped() {
  static const char scope[] = ".harness.unit";
  const char *printed = running->printed.c_str(), *name = std::strstr(printed, scope);
  if (!name || !std::strstr(printed, "ssertion")) return "a failed assertion, $error or $stop";
  name += sizeof scope - 1;
  std::string why = "a failed assertion";
  const char *words = name + std::strcspn(name, ": \n");
  if (*name == '.') why += ", " + std::string(name + 1, words);
  if (*words == ':' && !std::strstr(words, "'assert' failed"))
    why.append(words, std::strlen(words) - (running->printed.back() == '\n'));
  running->silenced = true;
  return why;
}

auto &instances_with_covers = *new std::set<Rtl *>;

/* Empties an instance's counters: into the totals, unless they counted registers still random. */
void collect_covers(Rtl *rtl, bool keep) {
  for (const auto &[counter, total, is_code] : rtl->covers) {
    if (keep || is_code) __atomic_fetch_add(total, *counter, __ATOMIC_RELAXED);
    *counter = 0;
  }
}

void destroy(Rtl *rtl) {
  collect_covers(rtl, true);
  instances_with_covers.erase(rtl);
  running = nullptr;
  delete rtl;
}

/* Runs the initial blocks alone, in an instance of their own, since one that refuses the design's
 * parameters must be heard though all else is ignored during reset. Returns why it stopped. */
std::string try_initial_blocks() {
  VerilatedContext *context = shared_context();
  context->randReset(0);
  Rtl *rtl = new Rtl{context, "unit", true};
  std::string why;
  rtl->resetting = false;
  running = rtl;
  try {
    Vunit___024root___eval_static(rtl->model.rootp);
    Vunit___024root___eval_initial(rtl->model.rootp);
  } catch (Stopped) {
    why = rtl->stop_reason;
    if (!rtl->printed.empty()) why += "\n  " + rtl->printed.substr(0, rtl->printed.find('\n'));
  }
  destroy(rtl);
  return why;
}

void evaluate_at_power_on(Rtl *rtl) {
  if (const char *why = run(rtl, [rtl] { rtl->model.eval(); })) rtl->stopped_at_power_on = why;
}

void zero_unknowns(Rtl *rtl);

Rtl *create_named(const char *name, uint32_t seed, bool silent) {
  static const std::string refusal = try_initial_blocks();
  VerilatedContext *context = shared_context();
  context->randReset(seed ? 2 : 0);
  new_cover_counters.clear();
  context->randSeed(static_cast<int>(seed % INT32_MAX + 1));
  Rtl *rtl = new Rtl{context, name, silent};
  rtl->silenced = silent;
  if (!seed) zero_unknowns(rtl);
  rtl->model.tick_i = 0;
  rtl->model.mutant_i = 0;
  rtl->model.skip_contracts_i = 0;
  evaluate_at_power_on(rtl);
  rtl->covers = new_cover_counters;
  collect_covers(rtl, false);
  if (!rtl->covers.empty()) instances_with_covers.insert(rtl);
  if (!refusal.empty()) rtl->stopped_at_power_on = refusal;
  return rtl;
}

Rtl *create(uint32_t seed, bool silent) { return create_named("unit", seed, silent); }

/* The offsets are constants, so that neighbouring words move together. The harness picks out the
 * signals' bits, so nothing is masked. variant.c writes inputs.def. */
void gather(EData *packed, const char *__restrict in) {
  static constexpr size_t offsets[] = {
#include "inputs.def"
  };
#pragma GCC unroll 64
  for (size_t i = 0; i < std::size(offsets); i++)
    std::memcpy(packed + 2 * i, in + offsets[i], sizeof(uint64_t));
}

const char *step(Rtl *rtl, bool reset, const void *in, void *out) {
  if (!rtl->stopped_at_power_on.empty()) return rtl->stopped_at_power_on.c_str();
  Vunit___024root *root = rtl->model.rootp;
  bool resetting = rtl->resetting = reset || rtl->in_reset;
  rtl->silenced = resetting || rtl->silent;
  rtl->in_reset = reset;
  if (resetting) collect_covers(rtl, true);
  root->reset_i = reset;
  gather(root->harness__DOT__in_i.data(), static_cast<const char *>(in));
  if (const char *why = run(rtl, [rtl] { tick(rtl->model); })) return why;
  if (!++rtl->steps) collect_garbage(rtl->model);
  if (resetting) collect_covers(rtl, false);
  std::memcpy(out, &root->out_o[0], sizeof root->out_o);
  return nullptr;
}

void visit_covers(RtlCoverVisitor *visit, void *context) {
  for (Rtl *rtl : instances_with_covers) collect_covers(rtl, true);
  for (const auto &[place, hits] : cover_totals) {
    const auto &[file, line, path, is_code] = place;
    RtlCover cover{file.c_str(), path.c_str(), static_cast<unsigned>(line), hits, is_code};
    visit(context, &cover);
  }
}

void select_mutant(Rtl *rtl, uint16_t mutant) {
  if (!mutant) return;
  rtl->model.mutant_i = mutant;
  evaluate_at_power_on(rtl);
}

void skip_contracts(Rtl *rtl, bool skip) { rtl->model.skip_contracts_i = skip; }

}  // namespace

#include "shim_state.h"

int shim_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) return length;
  if (running) flush(running), running->printed = text;
  std::free(text);
  return length;
}

void vl_finish(const char *file, int line, const char *) {
  if (!running->resetting) stop(file, line, "$finish");
}

void vl_stop(const char *file, int line, const char *) {
  if (!running->resetting) stop(file, line, why_it_stopped().c_str());
}

/* Verilator's own would count the errors, in the context that all instances share. */
void vl_stop_maybe(const char *file, int line, const char *scope, bool) {
  vl_stop(file, line, scope);
}

void vl_fatal(const char *file, int line, const char *, const char *message) {
  bool counts_from_0 = std::strstr(message, "$readmem file syntax error");
  stop(file, line + counts_from_0, message);
}

extern "C" __attribute__((visibility("default"))) const Shim heddle_shim = {
    create,         destroy,      step,   visit_variables, state,  select_mutant,
    skip_contracts, visit_covers, fields, unknowns,        settle, sizeof(Vunit__Syms),
    restore};
