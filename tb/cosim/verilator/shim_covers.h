/* Comes before the C++ that Verilator wrote, and collects the counters of a design's covers and of
 * its covergroups' bins, which would otherwise only go to a file. */
#include <verilated_cov.h>

#include <map>
#include <sstream>
#include <tuple>

/* By file, line and name. Never destroyed, like the context. */
static auto &cover_totals = *new std::map<std::tuple<std::string, int, std::string>, uint64_t>;

/* An instance's own counter, and the total over all instances that it adds to. */
using CoverCounters = std::vector<std::pair<uint32_t *, uint64_t *>>;
static CoverCounters new_cover_counters; /* of the instance being made */

using CoverFields = std::map<std::string, std::string>;
static void read_fields(CoverFields &) {}
template <typename Value, typename... Rest>
static void read_fields(CoverFields &fields, const char *key, Value value, Rest... rest) {
  std::ostringstream text;
  text << value;
  fields[key] = text.str();
  read_fields(fields, rest...);
}

template <typename... Fields>
static void note_cover(uint32_t *counter, Fields... given) {
  CoverFields fields;
  read_fields(fields, given...);
  const std::string &page = fields["page"];
  bool is_bin = page.find("v_covergroup/") == 0 && !fields.count("bin_type");
  if (!is_bin && page.find("v_user/") != 0) return;
  uint64_t &total = cover_totals[{fields["filename"], std::stoi(fields["lineno"]), fields["hier"]}];
  new_cover_counters.emplace_back(counter, &total);
}

#undef VL_COVER_INSERT
#ifdef SHIM_COVERAGE
#define VL_COVER_INSERT(context, name, counter, ...) \
  do {                                               \
    note_cover(counter, "hier", name, __VA_ARGS__);  \
    (context)->_inserti(counter);                    \
    (context)->_insertf(__FILE__, __LINE__);         \
    (context)->_insertp("hier", name, __VA_ARGS__);  \
  } while (false)
#else
#define VL_COVER_INSERT(context, name, counter, ...) note_cover(counter, "hier", name, __VA_ARGS__)
VerilatedCovContext *VerilatedContext::coveragep() { return nullptr; }
#endif
