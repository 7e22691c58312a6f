/* Comes before the C++ that Verilator wrote, and collects the counters of a design's covers and of
 * its covergroups' bins, which would otherwise only go to a file. */
#include <verilated_cov.h>

#include <map>
#include <sstream>
#include <tuple>

/* By file, line, name and RtlCover's is_code. Never destroyed, like the context. */
static auto &cover_totals =
    *new std::map<std::tuple<std::string, int, std::string, bool>, uint64_t>;

/* An instance's own counter, the total over all instances that it adds to, and is_code. */
using CoverCounters = std::vector<std::tuple<uint32_t *, uint64_t *, bool>>;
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
  bool is_code = page.find("v_line/") == 0 || page.find("v_branch/") == 0;
  if (!is_bin && !is_code && page.find("v_user/") != 0) return;
  std::string name = is_code ? fields["column"] + " " + fields["comment"] : fields["hier"];
  uint64_t &total = cover_totals[{fields["filename"], std::stoi(fields["lineno"]), name, is_code}];
  new_cover_counters.emplace_back(counter, &total, is_code);
}

#undef VL_COVER_INSERT
#define VL_COVER_INSERT(context, name, counter, ...) note_cover(counter, "hier", name, __VA_ARGS__)
VerilatedCovContext *VerilatedContext::coveragep() { return nullptr; }
