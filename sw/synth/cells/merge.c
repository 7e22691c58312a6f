#include "sw/synth/cells/merge.h"

#include <fnmatch.h>
#include <math.h>
#include <strings.h>

#include "base/cache.h"
#include "base/file.h"
#include "base/output.h"
#include "sw/synth/cells/liberty.h"

const char default_liberty[] = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";

/* Of what is written, so that a change here renews the cache. */
#define MERGE_VERSION "2"

#define TEMPLATES "@(lu_table|power_lut)_template"
#define TIME_TABLES "@(cell_@(rise|fall)|@(rise|fall)_@(transition|constraint))"
#define ENERGY_TABLES "?(rise_|fall_)power"
#define KEPT_GROUPS                                                                             \
  "@(operating_conditions|cell|pin|pg_pin|ff|latch|timing|@(internal|leakage)_power|" TEMPLATES \
  "|" TIME_TABLES "|" ENERGY_TABLES ")"
#define DROPPED_ATTRIBUTES "@(define*|default_wire_load*|*_unit|*waveform*|@(in|out)put_voltage)"
#define SPECIAL_GROUPS "@(bus|bundle|*_bank|statetable|memory|test_cell)"
#define SPECIAL_FLAGS "@(dont_use|pad_cell|always_on|is_@(isolation_cell|level_shifter|macro_cell))"
#define SPECIAL_NAMES "sky130_*__@(lpflow_*|probe*|dly*|clkdly*)" /* which it does not mark */

/* One of the user's files. */
typedef struct {
  const char *path;
  size_t number;
  Liberty library;
  double ns, pf, volts, nw; /* its units */
} Source;

static bool matches(const char *pattern, const char *name) {
  return !fnmatch(pattern, name, FNM_EXTMATCH);
}

/* ---- Units ---- */

/* Such as "10ps", as a multiple of the unit `usual`. Liberty's default is ours. */
static bool read_unit(const Source *source, const char *name, const char *usual, double *unit,
                      Error *error) {
  static const char prefixes[] = "fpnum";
  const Liberty *statement = liberty_find(&source->library, name);
  *unit = 1;
  if (!statement) return true;
  char *symbol;
  double count = strtod(liberty_title(statement), &symbol);
  if (arrlenu(statement->values) > 1) symbol = statement->values[1];
  symbol += strspn(symbol, " ");
  const char *base = usual + strlen(usual) - 1, *own = strchrnul(prefixes, usual[0]);
  const char *prefix = strlen(symbol) == 2 ? strchr(prefixes, *symbol++ | ' ') : strchr(own, '\0');
  if (!prefix || strcasecmp(symbol, base) != 0 || !(count > 0))
    return fail(error, "%s: %s is not a unit like 1%s", source->path, name, usual);
  *unit = count * pow(1000, (double)(prefix - own));
  return true;
}

static void scale_numbers(Liberty *statement, double factor) {
  for (size_t i = 0; fabs(factor - 1) > 1e-9 && i < arrlenu(statement->values); i++) {
    char *scaled, *at = statement->values[i], *end;
    size_t size;
    FILE *stream = open_memstream(&scaled, &size);
    for (double number; number = strtod(at, &end), end > at; at = end + strspn(end, " \t,"))
      fprintf(stream, at == statement->values[i] ? "%.8g" : ", %.8g", number * factor);
    fputs(at, stream);
    fclose(stream);
    free(statement->values[i]);
    statement->values[i] = scaled;
  }
}

static const Liberty *template_of(const Source *source, const Liberty *table) {
  FOR_EACH_STATEMENT(each, &source->library) {
    if (has_suffix(each->name, "_template") && !strcmp(liberty_title(each), liberty_title(table)))
      return each;
  }
  return table;
}

static double unit_of(const Source *source, const Liberty *group, const char *name) {
  if (has_prefix(name, "index_")) {
    char variable[16];
    snprintf(variable, sizeof variable, "variable_%c", name[strlen("index_")]);
    const char *meaning = liberty_text(template_of(source, group), variable);
    return meaning && strstr(meaning, "capacitance") ? source->pf : source->ns;
  }
  if (!strcmp(name, "values"))
    return has_suffix(group->name, "power") ? source->pf * pow(source->volts, 2) : source->ns;
  if (strstr(name, "capacitance") || has_suffix(name, "_pin_cap")) return source->pf;
  if (has_suffix(name, "max_transition") || has_prefix(name, "min_pulse_width_")) return source->ns;
  if (has_suffix(name, "cell_leakage_power") || !strcmp(name, "value")) return source->nw;
  return has_suffix(name, "voltage") || !strcmp(name, "voltage_map") ? source->volts : 1;
}

/* ---- One file ---- */

static bool is_kept(const Liberty *statement) {
  return statement->form == LIBERTY_GROUP ? matches(KEPT_GROUPS, statement->name)
                                          : !matches(DROPPED_ATTRIBUTES, statement->name);
}

static void keep_only(Liberty *group, bool (*keeps)(const Liberty *)) {
  size_t kept = 0;
  FOR_EACH_STATEMENT(child, group) {
    if (keeps(child))
      group->children[kept++] = *child;
    else
      liberty_free(child);
  }
  arrsetlen(group->children, kept);
}

static void convert(const Source *source, Liberty *group) {
  keep_only(group, is_kept);
  FOR_EACH_STATEMENT(child, group) {
    if (child->form == LIBERTY_GROUP)
      convert(source, child);
    else
      scale_numbers(child, unit_of(source, group, child->name));
  }
}

/* Files may give one name to different templates. */
static void rename_templates(const Source *source, Liberty *group) {
  if (group->values && strcmp(group->values[0], "scalar") != 0 &&
      matches("@(" TEMPLATES "|" TIME_TABLES "|" ENERGY_TABLES ")", group->name)) {
    char *name = xasprintf("file%zu_%s", source->number, group->values[0]);
    free(group->values[0]);
    group->values[0] = name;
  }
  FOR_EACH_STATEMENT(child, group) {
    if (child->form == LIBERTY_GROUP) rename_templates(source, child);
  }
}

/* ABC would not see the load of a flip-flop's own enable pin, and so would not buffer it. */
static bool has_logic_before_its_state(const Liberty *cell) {
  const Liberty *flip_flop = liberty_find(cell, "ff");
  const char *next = flip_flop ? liberty_text(flip_flop, "next_state") : NULL;
  return next && strpbrk(next, "&*+|^");
}

static bool is_ordinary(const Liberty *cell) {
  if (!liberty_is(cell, "cell")) return true;
  if (has_logic_before_its_state(cell)) return false;
  FOR_EACH_STATEMENT(child, cell) {
    if (child->form == LIBERTY_GROUP
            ? matches(SPECIAL_GROUPS, child->name)
            : matches(SPECIAL_FLAGS, child->name) && !strcasecmp(liberty_title(child), "true"))
      return false;
  }
  return !matches(SPECIAL_NAMES, liberty_title(cell));
}

static void leave_out(Source *source, const CellFiles *cells, bool *has_matched) {
  FOR_EACH_STATEMENT(cell, &source->library) {
    for (size_t i = 0; liberty_is(cell, "cell") && i < arrlenu(cells->dont_use); i++) {
      if (!matches(cells->dont_use[i], liberty_title(cell))) continue;
      Liberty mark = {LIBERTY_SIMPLE, .name = xstrdup("dont_use")};
      arrput(mark.values, xstrdup("true"));
      arrput(cell->children, mark);
      has_matched[i] = true;
    }
  }
  keep_only(&source->library, is_ordinary);
}

static bool read_source(Source *source, const CellFiles *cells, bool *has_matched, Error *error) {
  if (!liberty_read(&source->library, source->path, error) ||
      !read_unit(source, "time_unit", "ns", &source->ns, error) ||
      !read_unit(source, "capacitive_load_unit", "pf", &source->pf, error) ||
      !read_unit(source, "voltage_unit", "V", &source->volts, error) ||
      !read_unit(source, "leakage_power_unit", "nW", &source->nw, error))
    return false;
  leave_out(source, cells, has_matched);
  convert(source, &source->library);
  if (source->number) rename_templates(source, &source->library);
  return true;
}

/* ---- All together ---- */

/* Both faults come of giving the files of two corners. */
static bool check_agreement(const Source *source, const Source *other, Error *error) {
  double volts = liberty_number(&source->library, "nom_voltage", 0);
  double other_volts = liberty_number(&other->library, "nom_voltage", 0);
  if (volts && other_volts && fabs(volts - other_volts) > 1e-3)
    return fail(error, "%s is for %g V and %s for %g V; give the files of one corner", other->path,
                other_volts, source->path, volts);
  FOR_EACH_STATEMENT(cell, &source->library) {
    if (!liberty_is(cell, "cell")) continue;
    FOR_EACH_STATEMENT(twin, &other->library) {
      if (liberty_is(twin, "cell") && !strcmp(liberty_title(cell), liberty_title(twin)))
        return fail(error, "%s and %s both have the cell %s; give the files of one corner",
                    other->path, source->path, liberty_title(cell));
    }
  }
  return true;
}

/* The first file speaks for the library as a whole. */
static bool write_merged(const Source *sources, const char *folder, Error *error) {
  Output output;
  char *path = xasprintf("%s/cells.lib", folder);
  bool ok = output_open(&output, path, FILE_UNGUARDED, error);
  free(path);
  if (!ok) return false;
  fprintf(output.stream,
          "library (\"%s\") {\ntime_unit : \"1ns\";\ncapacitive_load_unit (1, pf);\n"
          "voltage_unit : \"1V\";\nleakage_power_unit : \"1nW\";\ncurrent_unit : \"1mA\";\n"
          "pulling_resistance_unit : \"1kohm\";\n",
          liberty_title(&sources->library));
  for (const Source *source = sources; source < sources + arrlen(sources); source++)
    FOR_EACH_STATEMENT(child, &source->library) {
      if (source == sources || matches("@(cell|" TEMPLATES ")", child->name))
        liberty_write(child, output.stream);
    }
  fputs("}\n", output.stream);
  return output_commit(&output, error);
}

static size_t file_count(const CellFiles *cells) { return MAX(arrlenu(cells->files), 1); }

static const char *file_at(const CellFiles *cells, size_t index) {
  return arrlenu(cells->files) ? cells->files[index] : default_liberty;
}

static bool build(void *context, const char *folder, Error *error) {
  const CellFiles *cells = context;
  Source *sources = NULL;
  bool ok = true, *has_matched = xcalloc(arrlenu(cells->dont_use) + 1, sizeof *has_matched);
  for (size_t i = 0; ok && i < file_count(cells); i++) {
    arrput(sources, ((Source){file_at(cells, i), .number = i}));
    ok = read_source(&sources[i], cells, has_matched, error);
    for (size_t j = 0; ok && j < i; j++) ok = check_agreement(&sources[i], &sources[j], error);
  }
  for (size_t i = 0; ok && i < arrlenu(cells->dont_use); i++)
    ok = has_matched[i] || fail(error, "--dont-use '%s' matches no cell", cells->dont_use[i]);
  ok = ok && write_merged(sources, folder, error);
  for (size_t i = 0; i < arrlenu(sources); i++) liberty_free(&sources[i].library);
  arrfree(sources);
  free(has_matched);
  return ok;
}

static bool make_key(void *context, Digest *key, Error *error) {
  const CellFiles *cells = context;
  digest_text(key, MERGE_VERSION);
  for (size_t i = 0; i < arrlenu(cells->dont_use); i++) digest_text(key, cells->dont_use[i]);
  for (size_t i = 0; i < file_count(cells); i++)
    if (!digest_file(key, file_at(cells, i), error)) return false;
  return true;
}

char *cells_merge(const CellFiles *cells, Error *error) {
  if (!arrlenu(cells->files) && !file_exists(default_liberty)) {
    fail(error, "%s is missing; it is in the Debian package qflow-tech-osu018", default_liberty);
    return NULL;
  }
  char *folder = cache_get_checked("cells", make_key, build, (void *)cells, error);
  char *path = folder ? xasprintf("%s/cells.lib", folder) : NULL;
  free(folder);
  return path;
}
