/* The part of shim.cpp that shows a model's state, and lets it be changed. anatomy.c writes its two
 * tables. A variant that is built without them shows nothing. */
#pragma once

namespace {

void *state(const Rtl *rtl) { return rtl->model.rootp->vlSymsp; }

#ifdef SHIM_ANATOMY
struct Visit {
  RtlVisitor *visit;
  void *context;
  const char *scope;
};

/* Gives each element of the dimensions from `dimension` on. Those of an array of unpacked structs
 * come first, and Verilator lists only the members of its first element. */
void visit_elements(const Visit &visit, const VerilatedVar &variable, const std::string &name,
                    int dimension, size_t &offset) {
  if (dimension > variable.udims()) {
    RtlVariable found{visit.scope, name.c_str(), offset, variable.entBits()};
    visit.visit(visit.context, &found);
    offset += variable.entSize();
    return;
  }
  for (int i = variable.low(dimension); i <= variable.high(dimension); i++)
    visit_elements(visit, variable, name + "[" + std::to_string(i) + "]", dimension + 1, offset);
}

/* `name` is the variable's up to `from`, with the indices of the structs that hold it. */
void visit_member(const Visit &visit, const VerilatedVarNameMap &all, const VerilatedVar &variable,
                  const std::string &name, size_t from, size_t offset) {
  const std::string whole = variable.name();
  size_t dot = whole.find('.', from + 1);
  std::string reached = name + whole.substr(from, dot - from);
  if (dot == std::string::npos) return visit_elements(visit, variable, reached, 1, offset);
  auto holder = all.find(whole.substr(0, dot).c_str());
  if (holder == all.end() || holder->second.udims() != 1)
    return visit_member(visit, all, variable, reached, dot, offset);
  for (int i = 0; i < holder->second.elements(1); i++)
    visit_member(visit, all, variable,
                 reached + "[" + std::to_string(holder->second.low(1) + i) + "]", dot,
                 offset + i * holder->second.entSize());
}

void visit_variables(RtlVisitor *visit, void *context) {
  static const char top[] = "probe.harness.unit";
  Rtl *rtl = create_named("probe", 0, true);
  for (const auto &entry : *shared_context()->scopeNameMap()) {
    if (std::strncmp(entry.first, top, sizeof top - 1) != 0 || !entry.second->varsp()) continue;
    const char *scope = entry.first + sizeof top - 1;
    for (const auto &[name, variable] : *entry.second->varsp()) {
      if (variable.isParam() || variable.vltype() < VLVT_UINT8 || variable.vltype() > VLVT_WDATA)
        continue;
      visit_member({visit, context, scope + (*scope == '.')}, *entry.second->varsp(), variable, "",
                   0, static_cast<char *>(variable.datap()) - static_cast<char *>(state(rtl)));
    }
  }
  destroy(rtl);
}

#else
void visit_variables(RtlVisitor *, void *) {}
#endif

const RtlField fields[] = {
#ifdef SHIM_ANATOMY
#include "fields.def"
#endif
    {}};

#define UNKNOWN(place, is_library, member)                                            \
  {place, is_library, offsetof(Vunit__Syms, TOP) + offsetof(Vunit___024root, member), \
   sizeof(Vunit___024root::member)},

const RtlUnknown unknowns[] = {
#ifdef SHIM_ANATOMY
#include "state.def"
#endif
    {}};

const char *settle(Rtl *rtl, void *out) {
  Vunit___024root *root = rtl->model.rootp;
  rtl->resetting = rtl->in_reset;
  rtl->silenced = true;
#ifdef SHIM_ANATOMY
  enum { MOST_ROUNDS = 100 }; /* as Verilator allows a loop of logic */
  const char *why = run(rtl, [root] {
    for (int round = 0; round < MOST_ROUNDS && Vunit___024root___eval_stl(root, !round);) round++;
  });
  if (why) return why;
#endif
  std::memcpy(out, &root->out_o[0], sizeof root->out_o);
  return nullptr;
}

void zero_unknowns(Rtl *rtl) {
  for (const RtlUnknown *unknown = unknowns; unknown->place; unknown++)
    std::memset(static_cast<char *>(state(rtl)) + unknown->offset, 0, unknown->size);
}

#if defined SHIM_ANATOMY && !defined STATE_OWNS_MEMORY
void restore(Rtl *rtl, const void *saved) {
  std::memcpy(state(rtl), saved, sizeof(Vunit__Syms));
  rtl->in_reset = rtl->model.reset_i;
}
#else
constexpr void (*restore)(Rtl *, const void *) = nullptr;
#endif

}  // namespace
