/* Comes before the C++ that Verilator wrote, and gives each $readmemh and $readmemb the path that
 * its file has by the rule of tables.h. variant.c writes tables.def. */
#include <unistd.h>

/* A name that the design computes as it runs is looked for now. */
static std::string table_path(const std::string &name) {
  static const std::vector<std::pair<std::string, std::string>> tables = {
#include "tables.def"
  };
  std::vector<std::string> paths;
  for (const auto &[known_name, place] : tables) {
    if (known_name.empty() && name[0] != '/') paths.push_back(place + "/" + name);
    if (!known_name.empty() && known_name == name) paths.insert(paths.begin(), place);
  }
  paths.push_back(name);
  for (const std::string &path : paths)
    if (access(path.c_str(), R_OK) == 0) return path;
  vl_fatal(name.c_str(), 0, "", "$readmem cannot read this file");
  return name;
}

#define VL_READMEM_N(hex, bits, depth, lsb, name, ...) \
  VL_READMEM_N(hex, bits, depth, lsb, table_path(name), __VA_ARGS__)
