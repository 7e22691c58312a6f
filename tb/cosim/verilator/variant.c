#include "tb/cosim/verilator/variant.h"

#include <dlfcn.h>
#include <string.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/cosim/verilator/anatomy.h"
#include "tb/cosim/verilator/harness.h"
#include "tb/cosim/verilator/outline.h"
#include "tb/cosim/verilator/run.h"
#include "tb/cosim/verilator/tool.h"

enum { LIST_LIMIT = 16 << 20 };

/* Three-operand logic and 32-byte moves save a tenth of a clock's instructions. */
static const char *instruction_set(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return "-march=x86-64-v3";
#endif
  return NULL;
}

/* The headers are copied to `include`, in the runtime's entry of the cache. */
static void add_compiler(Process *process, const char *runtime) {
  process_add(process, "g++", "-std=c++17", "-fPIC", "-fvisibility=hidden", "-w",
              "-ffp-contract=off", instruction_set());
  process_addf(process, "-I%s", runtime);
  process_addf(process, "-I%s/include", runtime);
  process_addf(process, "-I%s/include/vltstd", runtime);
}

static const struct {
  const char *purpose, *optimize;
  const char *flags[7]; /* Verilator's */
} kinds[] = {
    [VARIANT_FAST] = {"", "-O2", {"-O3", "--inline-mult", "0"}},
    [VARIANT_BENCH] = {" for benches", "-O2", {"-O3", "--inline-mult", "0"}},
    /* Inlined alike, a register has one name in every variant, and so one value at power-on. */
    [VARIANT_TRACED] = {" for waves", "-O1", {"--inline-mult", "0"}},
    [VARIANT_COVERAGE] = {" for coverage", "-O1", {"--coverage-line"}},
};

/* For the C++ of the fast variant, which copies its wide registers in every clock. */
static const char *const tuning[] = {
    "-fno-tree-loop-distribute-patterns", /* x86's string instructions are slow to start */
    "-funroll-loops", "--param=dse-max-object-size=8192", /* a copy need not be cleared first */
    "-fno-tree-reassoc", /* long chains of ORs, regrouped, spill registers */
    NULL};

static bool write_in(const char *folder, const char *name, const char *text, Error *error) {
  char *path = xasprintf("%s/%s", folder, name);
  bool ok = file_write(path, text, strlen(text), error);
  free(path);
  return ok;
}

static bool digest_shim_file(Digest *digest, const char *name, Error *error) {
  char *path = install_path("share/heddle/tb/cosim/verilator/%s", name);
  bool ok = digest_file(digest, path, error);
  free(path);
  return ok;
}

/* ---- Verilator's runtime and a precompiled header, which all variants share ---- */

static bool build_runtime(void *context, const char *folder, Error *error) {
  char *include = verilator_include_folder(*(const Verilator *)context, error);
  if (!include) return false;
  fputs("heddle: compiling Verilator's runtime (first use only)\n", stderr);
  char *prelude = install_path("share/heddle/tb/cosim/verilator/prelude.h");
  Process copy = {.folder = folder}, header = copy, runtime = copy;
  process_add(&copy, "cp", "-RL", "--no-preserve=mode", include, prelude, ".");
  add_compiler(&header, ".");
  process_add(&header, "-O2", "-x", "c++-header", "prelude.h", "-o", "prelude.h.gch");
  add_compiler(&runtime, ".");
  process_add(&runtime, "-O1", "-include", "prelude.h", "-include", "verilated.cpp", "-c",
              "include/verilated_threads.cpp", "-o", "runtime.o");
  bool ok = process_check(&copy, error) && process_check(&header, error) &&
            process_check(&runtime, error);
  process_free(&header);
  process_free(&runtime);
  free(prelude);
  free(include);
  return ok;
}

/* VARIANT_SOURCES, a checksum of the code that starts them, stands for the options of the tools. */
static bool digest_runtime(Verilator verilator, Digest *digest, Error *error) {
  digest_text(digest, HEDDLE_VERSION " " VARIANT_SOURCES);
  if (instruction_set()) digest_text(digest, instruction_set());
  return verilator_digest(verilator, digest, error) && digest_shim_file(digest, "prelude.h", error);
}

/* ---- One variant ---- */

typedef struct {
  const Design *design;
  VariantKind kind;
  Verilator verilator;
  char *harness, *tables, *inputs;
  Digest runtime_key;
} Recipe;

static void print_literal(FILE *code, const char *text) {
  fputc('"', code);
  for (; *text; text++) fprintf(code, "\\%03o", (unsigned char)*text);
  fputs("\", ", code);
}

/* Rows of readmem.h's list of tables: a name and its path, or no name and a folder to look in. */
static char *table_rows(const Design *design) {
  char *text;
  size_t size;
  FILE *code = open_memstream(&text, &size);
  for (const Table *table = design->tables; table < design->tables + arrlenu(design->tables);
       table++) {
    char *beside = xstrndup(table->source, (size_t)(basename(table->source) - table->source));
    char *top = xstrndup(design->file, (size_t)(basename(design->file) - design->file));
    const char *const places[] = {table->name ? table->path : beside, top};
    for (size_t i = 0; i < (table->name ? 1 : COUNT_OF(places)); i++) {
      fputc('{', code);
      print_literal(code, table->name ? table->name : "");
      print_literal(code, places[i]);
      fputs("},\n", code);
    }
    free(beside);
    free(top);
  }
  fclose(code);
  return text;
}

/* Rows of shim.cpp's list of where the words of in_i lie in the port's struct. */
static char *input_rows(const InputLayout *layout) {
  char *text;
  size_t size;
  FILE *code = open_memstream(&text, &size);
  for (unsigned i = 0; i < layout->count; i++) fprintf(code, "%zu,\n", layout->words[i].offset);
  fclose(code);
  return text;
}

/* Nets are named one by one: a wildcard would take in genvars, on which Verilator trips. */
static bool print_public_nets(FILE *config, const Design *design, Error *error) {
  Outline outline;
  bool ok = outline_read(&outline, design, error);
  for (size_t i = 0; i < shlenu(outline.nets); i++) {
    const char *module = outline.nets[i].key, *space = strchr(module, ' ');
    if (outline.nets[i].value)
      fprintf(config, "public_flat_rd -module \"%.*s\" -var \"%s\"\n", (int)(space - module),
              module, space + 1);
  }
  outline_free(&outline);
  return ok;
}

/* A netlist of mutants has no registers that anyone would know. */
static bool has_anatomy(const Recipe *recipe) {
  return recipe->verilator == VERILATOR_BUNDLED && !recipe->design->has_mutants;
}

static bool write_inputs(const Recipe *recipe, const char *folder, Error *error) {
  char *config;
  size_t size;
  FILE *stream = open_memstream(&config, &size);
  fputs("`verilator_config\nlint_off -file \"harness.v\"\ncoverage_off -file \"harness.v\"\n",
        stream);
  bool ok = recipe->kind <= VARIANT_BENCH || print_public_nets(stream, recipe->design, error);
  ok = ok && (!has_anatomy(recipe) || anatomy_write_fields(recipe->design, folder, stream, error));
  fclose(stream);
  ok = ok && write_in(folder, "harness.vlt", config, error) &&
       write_in(folder, "harness.v", recipe->harness, error) &&
       write_in(folder, "tables.def", recipe->tables, error) &&
       write_in(folder, "inputs.def", recipe->inputs, error);
  free(config);
  return ok;
}

static bool verilate(const Recipe *recipe, const char *folder, Error *error) {
  Process arguments = {0};
  process_add(&arguments, "harness.vlt", "harness.v", "--top-module", "harness", "--cc", "--prefix",
              "Vunit", "--output-split", "0", "--x-initial", "unique", "--assert", "--unroll-count",
              "256");
  /* Word by word, the C++ compiler drops what nobody reads of an order matrix of 64 warps. */
  if (recipe->kind <= VARIANT_BENCH)
    process_add(&arguments, "--expand-limit", "128", "-fno-reloop");
  process_add(&arguments, "-Werror-USERERROR",
              "-Werror-USERFATAL"); /* $error in a generate block */
  process_add_all(&arguments, kinds[recipe->kind].flags);
  if (recipe->verilator == VERILATOR_BUNDLED) process_add(&arguments, "--coverage-user");
  if (has_anatomy(recipe)) process_add(&arguments, "--x-assign", "unique", "--decorations", "node");
  char *warnings = verilator_run_with(recipe->verilator, recipe->design, folder, &arguments, error);
  if (!warnings) return false;
  bool users_own = !recipe->design->built_in && !recipe->design->has_mutants;
  if (users_own && recipe->kind == VARIANT_FAST) fputs(warnings, stderr);
  free(warnings);
  return !has_anatomy(recipe) || anatomy_write_state(recipe->design, folder, error);
}

static bool is_source(const Design *design, const char *path) {
  for (size_t i = 0; i < arrlenu(design->sources); i++)
    if (same_file(design->sources[i], path)) return true;
  return false;
}

/* The key holds the files that the design was found to read. One that has come to shadow them since
 * must not be built under it. Verilator lists what it read in lines of the form S ... "PATH". */
static bool check_files_read(const Design *design, const char *folder, Error *error) {
  char *path = xasprintf("%s/Vunit__verFiles.dat", folder);
  char *list = file_read(path, LIST_LIMIT, NULL, error);
  bool ok = list;
  for (char *rest = list, *line; ok && (line = strsep(&rest, "\n"));) {
    char *link = line[0] == 'S' ? strstr(line, "\"" LINKS "/") : NULL;
    if (!link) continue;
    *strrchr(link, '"') = '\0';
    char *file = verilator_real_paths(design, link + 1);
    ok = is_source(design, file) || fail(error, "%s appeared during the build; try again", file);
    free(file);
  }
  free(list);
  free(path);
  return ok;
}

static bool has_covergroups(const char *work) {
  Error ignored = {0};
  char *path = xasprintf("%s/Vunit_classes.mk", work);
  char *needs = file_read(path, LIST_LIMIT, NULL, &ignored);
  bool has = needs && strstr(needs, "verilated_covergroup");
  error_clear(&ignored);
  free(needs);
  free(path);
  return has;
}

/* All of it as one translation unit, so that the headers are read once and calls can be inlined. */
static bool compile(const Recipe *recipe, const char *runtime, const char *work, Error *error) {
  Process cxx = {.folder = work};
  add_compiler(&cxx, runtime);
  bool runs_briefly = recipe->design->has_mutants;
  process_add(&cxx, runs_briefly ? "-O1" : kinds[recipe->kind].optimize, "-shared", "-o",
              "../unit.so", "-I.", "-include", "prelude.h");
  if (recipe->kind <= VARIANT_BENCH && !runs_briefly) process_add_all(&cxx, tuning);
  if (has_anatomy(recipe)) process_add(&cxx, "-DSHIM_ANATOMY");
  char *shim = install_path("share/heddle/tb/cosim/verilator");
  process_add(&cxx, "-I", shim, "-include", "readmem.h", "-include", "shim_covers.h");
  if (has_covergroups(work))
    process_add(&cxx, "-DVM_COVERAGE=1", "-include", "verilated_covergroup.cpp");
  char **sources = list_folder(work, ".cpp");
  for (size_t i = 0; i < arrlenu(sources); i++) {
    if (strstr(sources[i], "__Dpi")) continue;
    process_add(&cxx, "-include");
    process_addf(&cxx, "%s.cpp", sources[i]);
  }
  strings_free(sources);
  process_addf(&cxx, "%s/shim.cpp", shim);
  process_addf(&cxx, "%s/runtime.o", runtime);
  free(shim);
  return process_check(&cxx, error);
}

static bool build_variant(void *context, const char *folder, Error *error) {
  Recipe *recipe = context;
  const Design *design = recipe->design;
  char *runtime =
      cache_get("verilator", recipe->runtime_key, build_runtime, &recipe->verilator, error);
  if (!runtime) return false;
  fprintf(stderr, "heddle: compiling the %s %s%s\n", design->port.info->title,
          design->built_in ? port_policy_name(&design->port.params) : basename(design->file),
          kinds[recipe->kind].purpose);
  char *work = xasprintf("%s/work", folder);
  bool ok = make_folders(work, error) && write_inputs(recipe, work, error) &&
            verilate(recipe, work, error) &&
            (design->built_in || check_files_read(design, work, error)) &&
            compile(recipe, runtime, work, error);
  remove_tree(work);
  free(work);
  free(runtime);
  return ok;
}

/* A design is known by its contents alone, so that copies of Heddle share variants. Its tables
 * are known by their paths, since each instance reads them afresh. */
static bool digest_variant(void *context, Digest *digest, Error *error) {
  const Recipe *recipe = context;
  *digest = recipe->runtime_key;
  digest_text(digest, recipe->harness);
  digest_text(digest, recipe->tables);
  digest_text(digest, recipe->inputs);
  digest_bytes(digest, &recipe->kind, sizeof recipe->kind);
  Design verilog = *recipe->design;
  verilog.tables = NULL;
  links_digest(&verilog, digest);
  return design_digest(&verilog, digest, error) && digest_shim_file(digest, "shim.cpp", error) &&
         digest_shim_file(digest, "shim.h", error) &&
         digest_shim_file(digest, "readmem.h", error) &&
         digest_shim_file(digest, "shim_state.h", error) &&
         digest_shim_file(digest, "shim_covers.h", error);
}

static const Shim *open_variant(const char *folder, Error *error) {
  char *path = xasprintf("%s/unit.so", folder);
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  const Shim *shim = library ? dlsym(library, "heddle_shim") : NULL;
  if (!shim) fail(error, "cannot load the compiled Verilog: %s", dlerror());
  free(path);
  return shim;
}

const Shim *variant_load(const Design *design, VariantKind kind, Error *error) {
  bool is_policy = design->built_in && !design->has_mutants;
  if (kind == VARIANT_BENCH && !is_policy) kind = VARIANT_FAST;
  bool runs_a_policy = is_policy && kind == VARIANT_FAST;
  Recipe recipe = {.design = design,
                   .kind = kind,
                   .verilator = runs_a_policy ? VERILATOR_SYSTEM : VERILATOR_BUNDLED,
                   .harness = harness_text(design, HARNESS_SHIM),
                   .tables = table_rows(design),
                   .inputs = input_rows(&design->port.layout)};
  char *folder = NULL;
  if (digest_runtime(recipe.verilator, &recipe.runtime_key, error))
    folder = cache_get_checked("rtl", digest_variant, build_variant, &recipe, error);
  const Shim *shim = folder ? open_variant(folder, error) : NULL;
  free(folder);
  free(recipe.harness);
  free(recipe.tables);
  free(recipe.inputs);
  return shim;
}
