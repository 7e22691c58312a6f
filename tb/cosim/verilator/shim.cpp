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
static void evaluate(Vunit &model) { Vunit___024root___eval(model.rootp); }
#else
/* Vunit::eval() would also compute all that a writable register feeds, in case it was written. This
 * goes through the same regions without that, and leaves a loop of logic for it to report. */
#define REGION(name, ...) Vunit___024root___eval_##name(model.rootp, ##__VA_ARGS__)
static void evaluate(Vunit &model) {
  int rounds = 100;
  model.rootp->vlSymsp->__Vm_deleter.deleteAll();
  REGION(sample);
  while (--rounds > 0 && REGION(ico, false)) continue;
  while (--rounds > 0 &&
         (REGION(act) || REGION(inact) || REGION(nba) || REGION(obs) || REGION(react)))
    continue;
  if (rounds <= 0) return model.eval();
  REGION(postponed);
}
#endif

struct Rtl {
  Vunit model;
  bool silent;
  bool in_reset = true;
  std::string stopped_at_power_on; /* why, if it did: a table that cannot be loaded, say */
  CoverCounters covers;
};

namespace {

struct Stopped {};

std::string stop_reason;
char last_printed[1024]; /* in this step; a failed assertion prints its name before it stops */
bool silenced;           /* drop what the Verilog prints */
bool resetting;          /* registers may be random, so its assertions mean nothing */

/* Never destroyed: instances may be in use while the program's exit handlers run. */
VerilatedContext *shared_context() {
  static VerilatedContext *const context = new VerilatedContext;
  if (context->threads() != 1) context->threads(1);
  Verilated::threadContextp(context);
  return context;
}

[[noreturn]] void stop(const char *file, int line, const char *why) {
  stop_reason = std::string(file) + (line ? ":" + std::to_string(line) : "") + ": " + why;
  throw Stopped{};
}

/* An assertion has printed a line such as "Assertion failed in unit.harness.unit.NAME: WORDS". */
std::string why_it_stopped() {
  static const char scope[] = ".harness.unit";
  const char *name = std::strstr(last_printed, scope);
  if (!name || !std::strstr(last_printed, "ssertion")) return "a failed assertion, $error or $stop";
  name += sizeof scope - 1;
  std::string why = "a failed assertion";
  const char *words = name + std::strcspn(name, ": \n");
  if (*name == '.') why += ", " + std::string(name + 1, words);
  if (*words == ':' && !std::strstr(words, "'assert' failed"))
    why += std::string(words, std::strcspn(words, "\n"));
  return why;
}

auto &instances_with_covers = *new std::set<Rtl *>;

/* Empties an instance's counters: into the totals, unless they counted registers still random. */
void collect_covers(Rtl *rtl, bool keep) {
  for (const auto &[counter, total, is_code] : rtl->covers) {
    if (keep || is_code) *total += *counter;
    *counter = 0;
  }
}

void destroy(Rtl *rtl) {
  collect_covers(rtl, true);
  instances_with_covers.erase(rtl);
  delete rtl;
}

/* Runs the initial blocks alone, in an instance of their own, since one that refuses the design's
 * parameters must be heard though all else is ignored during reset. Returns why it stopped. */
std::string try_initial_blocks() {
  VerilatedContext *context = shared_context();
  context->randReset(0);
  Rtl *rtl = new Rtl{Vunit{context, "unit"}, true};
  std::string why;
  silenced = true;
  resetting = false;
  try {
    Vunit___024root___eval_static(rtl->model.rootp);
    Vunit___024root___eval_initial(rtl->model.rootp);
  } catch (Stopped) {
    why = stop_reason;
    if (*last_printed) why += "\n  " + std::string(last_printed, std::strcspn(last_printed, "\n"));
  }
  destroy(rtl);
  return why;
}

void zero_unknowns(Rtl *rtl);

Rtl *create_named(const char *name, uint32_t seed, bool silent) {
  static const std::string refusal = try_initial_blocks();
  VerilatedContext *context = shared_context();
  context->randReset(seed ? 2 : 0);
  new_cover_counters.clear();
  context->randSeed(static_cast<int>(seed % INT32_MAX + 1));
  Rtl *rtl = new Rtl{Vunit{context, name}, silent};
  silenced = silent;
  resetting = true;
  if (!seed) zero_unknowns(rtl);
  rtl->model.tick_i = 0;
  rtl->model.mutant_i = 0;
  rtl->model.skip_contracts_i = 0;
  try {
    rtl->model.eval();
  } catch (Stopped) {
    rtl->stopped_at_power_on = stop_reason;
  }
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
  resetting = reset || rtl->in_reset;
  silenced = resetting || rtl->silent;
  rtl->in_reset = reset;
  last_printed[0] = '\0';
  if (resetting) collect_covers(rtl, true);
  root->reset_i = reset;
  gather(root->in_i.data(), static_cast<const char *>(in));
  try {
    root->tick_i = 1;
    evaluate(rtl->model);
    root->tick_i = 0;
    evaluate(rtl->model);
  } catch (Stopped) {
    return stop_reason.c_str();
  }
  if (resetting) collect_covers(rtl, false);
  std::memcpy(out, root->out_o.data(), sizeof root->out_o);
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
  try {
    rtl->model.eval();
  } catch (Stopped) {
    rtl->stopped_at_power_on = stop_reason;
  }
}

void skip_contracts(Rtl *rtl, bool skip) { rtl->model.skip_contracts_i = skip; }

}  // namespace

#include "shim_state.h"

int shim_printf(const char *format, ...) {
  va_list arguments, again;
  va_start(arguments, format);
  va_copy(again, arguments);
  int length = std::vsnprintf(last_printed, sizeof last_printed, format, arguments);
  if (!silenced) std::vfprintf(stderr, format, again);
  va_end(again);
  va_end(arguments);
  return length;
}

void vl_finish(const char *file, int line, const char *) {
  if (!resetting) stop(file, line, "$finish");
}

void vl_stop(const char *file, int line, const char *) {
  if (!resetting) stop(file, line, why_it_stopped().c_str());
}

void vl_fatal(const char *file, int line, const char *, const char *message) {
  bool counts_from_0 = std::strstr(message, "$readmem file syntax error");
  stop(file, line + counts_from_0, message);
}

extern "C" __attribute__((visibility("default"))) const Shim heddle_shim = {
    create,         destroy,      step,   visit_variables, state,  select_mutant,
    skip_contracts, visit_covers, fields, unknowns,        settle, sizeof(Vunit__Syms),
    restore};
