/* Puts the Verilated harness (see harness.h) behind the C functions of shim.h.
 * It is compiled after prelude.h, together with the files that Verilator wrote. */
#include <verilated_syms.h>

#include <cstdarg>

#include "Vunit.h"
#include "Vunit__Syms.h"
#include "shim.h"

/* The body of Vunit::eval(), without the bookkeeping for threads that doubles a small unit's cost.
 */
void Vunit___024root___eval(Vunit___024root *root);

struct Rtl {
  Vunit model;
  bool silent;
  bool in_reset = true;
};

namespace {

struct Stopped {};

std::string stop_reason;
bool silenced;  /* drop what the Verilog prints */
bool resetting; /* registers may be random, so its assertions mean nothing */

/* Never destroyed: instances may be in use while the program's exit handlers run. */
VerilatedContext *shared_context() {
  static VerilatedContext *const context = new VerilatedContext;
  if (context->threads() != 1) context->threads(1);
  Verilated::threadContextp(context);
  return context;
}

[[noreturn]] void stop(const char *file, int line, const char *why) {
  stop_reason = std::string(file) + ":" + std::to_string(line) + ": " + why;
  throw Stopped{};
}

Rtl *create_named(const char *name, uint32_t seed, bool silent) {
  VerilatedContext *context = shared_context();
  context->randReset(seed ? 2 : 0);
  context->randSeed(static_cast<int>(seed % INT32_MAX + 1));
  Rtl *rtl = new Rtl{Vunit{context, name}, silent};
  silenced = silent;
  resetting = true;
  rtl->model.tick_i = 0;
  rtl->model.mutant_i = 0;
  try {
    rtl->model.eval();
  } catch (Stopped) { /* a loop that does not settle; the first step meets it again */
  }
  return rtl;
}

Rtl *create(uint32_t seed, bool silent) { return create_named("unit", seed, silent); }

void destroy(Rtl *rtl) {
#ifdef SHIM_COVERAGE
  shared_context()->coveragep()->clear();
#endif
  delete rtl;
}

const char *step(Rtl *rtl, bool reset, const void *in, void *out) {
  Vunit___024root *root = rtl->model.rootp;
  resetting = reset || rtl->in_reset;
  silenced = resetting || rtl->silent;
  rtl->in_reset = reset;
  root->reset_i = reset;
  std::memcpy(root->in_i.data(), in, sizeof root->in_i);
  try {
    root->tick_i = 1;
    Vunit___024root___eval(root);
    root->tick_i = 0;
    Vunit___024root___eval(root);
  } catch (Stopped) {
    return stop_reason.c_str();
  }
  std::memcpy(out, root->out_o.data(), sizeof root->out_o);
  return nullptr;
}

const void *state(const Rtl *rtl) { return rtl->model.rootp->vlSymsp; }

/* A one-dimensional memory is given word by word. */
void visit_variable(const Rtl *rtl, const char *scope, const VerilatedVar &variable,
                    RtlVisitor *visit, void *context) {
  if (variable.isParam() || variable.udims() > 1 || variable.vltype() < VLVT_UINT8 ||
      variable.vltype() > VLVT_WDATA)
    return;
  size_t offset = reinterpret_cast<size_t>(variable.datap()) - reinterpret_cast<size_t>(state(rtl));
  for (int i = 0; i < (variable.udims() ? variable.elements(1) : 1); i++) {
    std::string name = variable.name();
    if (variable.udims()) name += "[" + std::to_string(variable.low(1) + i) + "]";
    RtlVariable found{scope, name.c_str(), offset, static_cast<unsigned>(variable.elements(0))};
    visit(context, &found);
    offset += variable.entSize();
  }
}

void visit_variables(RtlVisitor *visit, void *context) {
  static const char top[] = "probe.harness.unit";
  Rtl *rtl = create_named("probe", 0, true);
  for (const auto &entry : *shared_context()->scopeNameMap()) {
    if (std::strncmp(entry.first, top, sizeof top - 1) != 0 || !entry.second->varsp()) continue;
    const char *scope = entry.first + sizeof top - 1;
    for (const auto &variable : *entry.second->varsp())
      visit_variable(rtl, scope + (*scope == '.'), variable.second, visit, context);
  }
  destroy(rtl);
}

void write_coverage([[maybe_unused]] const char *path) {
#ifdef SHIM_COVERAGE
  shared_context()->coveragep()->forcePerInstance(true);
  shared_context()->coveragep()->write(path);
#endif
}

void select_mutant(Rtl *rtl, uint16_t mutant) { rtl->model.mutant_i = mutant; }

}  // namespace

int shim_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = silenced ? 0 : std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  return length;
}

void vl_finish(const char *file, int line, const char *) {
  if (!resetting) stop(file, line, "$finish");
}

void vl_stop(const char *file, int line, const char *) {
  if (!resetting) stop(file, line, "a failed assertion, $error or $stop");
}

void vl_fatal(const char *file, int line, const char *, const char *message) {
  stop(file, line, message);
}

extern "C" __attribute__((visibility("default"))) const Shim heddle_shim = {
    create, destroy, step, visit_variables, state, write_coverage, select_mutant};
