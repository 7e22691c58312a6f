/* The course of a build: compile each source, link the device code, link the program. Results are
 * made in a scratch folder, and copied to their places only when whole. */
#include "sw/cc/build.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "sw/cc/libraries.h"

typedef enum { INPUT_CUDA, INPUT_C, INPUT_CXX, INPUT_OBJECT, INPUT_UNKNOWN } InputKind;

static InputKind kind_of(const Request *request, const char *path) {
  static const struct {
    const char *suffix;
    InputKind kind;
  } kinds[] = {{".cu", INPUT_CUDA},   {".c", INPUT_C},      {".cc", INPUT_CXX},
               {".cpp", INPUT_CXX},   {".cxx", INPUT_CXX},  {".C", INPUT_CXX},
               {".o", INPUT_OBJECT},  {".a", INPUT_OBJECT}, {".so", INPUT_OBJECT},
               {".obj", INPUT_OBJECT}};
  InputKind kind = strstr(path, ".so.") ? INPUT_OBJECT : INPUT_UNKNOWN;
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (has_suffix(path, kinds[i].suffix)) kind = kinds[i].kind;
  static const InputKind named[] = {
      [LANGUAGE_CUDA] = INPUT_CUDA, [LANGUAGE_C] = INPUT_C, [LANGUAGE_CXX] = INPUT_CXX};
  return request->language && kind != INPUT_OBJECT ? named[request->language] : kind;
}

static bool check_input(const Request *request, const char *path, Error *error) {
  InputKind kind = kind_of(request, path);
  if (access(path, R_OK) != 0) return fail_on(error, "read", path);
  if (kind == INPUT_UNKNOWN)
    return fail(error, "%s is not a source, object or library; -x cu makes it a source", path);
  if ((request->goal == GOAL_PTX || request->goal == GOAL_FAT_BINARY) && kind != INPUT_CUDA)
    return fail(error, "%s needs CUDA sources, and %s is not one",
                request->goal == GOAL_PTX ? "-ptx" : "-fatbin", path);
  if (request->goal >= GOAL_OBJECTS && kind == INPUT_OBJECT)
    return fail(error, "%s is already compiled, and this command does not link", path);
  const char *outputs[] = {request->output, request->dependency_file};
  for (size_t i = 0; i < COUNT_OF(outputs); i++)
    if (outputs[i] && same_file(path, outputs[i]))
      return fail(error, "the output would overwrite the input %s", path);
  return true;
}

static bool check_inputs(const Request *request, Error *error) {
  size_t count = arrlenu(request->inputs);
  if (count == 0) return fail(error, "no input files; see heddle cc --help");
  if (count > 1 && request->output && request->goal >= GOAL_OBJECTS)
    return fail(error, "-o names one file, but each of the %zu inputs makes its own", count);
  for (size_t i = 0; i < count; i++)
    if (!check_input(request, request->inputs[i], error)) return false;
  return true;
}

/* -ccbin names a compiler, or the folder of one. */
static const char *host_compiler(Build *build) {
  const char *given = build->request->host_compiler;
  if (!given) return "g++";
  const char *inside = build_format(build, "%s/g++", given);
  return file_exists(inside) ? inside : given;
}

static bool compile_host_source(Build *build, const Unit *unit, InputKind kind) {
  const Request *request = build->request;
  Process process = {0};
  process_add(&process, host_compiler(build), "-x", kind == INPUT_C ? "c" : "c++");
  if (request->standard && kind == INPUT_CXX) process_addf(&process, "-std=%s", request->standard);
  add_words(&process, request->preprocessor);
  process_add(&process, "-isystem", build_format(build, "%s/include", build->toolkit));
  add_words(&process, request->host);
  add_dependency_options(build, &process, unit);
  process_add(&process, unit->goal == GOAL_OBJECTS ? "-c" : "-E", unit->source, "-o", unit->output);
  return build_pass(build, &process, unit);
}

static bool compile(Build *build, const Unit *unit) {
  InputKind kind = kind_of(build->request, unit->source);
  if (kind != INPUT_CUDA) return compile_host_source(build, unit, kind);
  return toolchain_for(build->request->compiler)->compile(build, unit);
}

/* What the goal's output may replace. Scripts edit rules and preprocessed sources, so the usual
 * names of those say enough. */
static FileKind output_kind(const Request *request, const char *path, bool is_rule) {
  if (is_rule || (request->goal == GOAL_PREPROCESSED && request->dependency))
    return has_suffix(path, ".d") ? FILE_UNGUARDED : FILE_MAKE_RULE;
  if (request->goal == GOAL_PREPROCESSED)
    return has_suffix(path, ".i") || has_suffix(path, ".ii") ? FILE_UNGUARDED : FILE_PREPROCESSED;
  return request->goal == GOAL_PTX ? FILE_PTX : FILE_MACHINE_CODE;
}

static bool check_outputs(const Request *request, Error *error) {
  const char *output = request->output, *rule = request->dependency_file;
  OutputRequest outputs[] = {{"-o", output, output ? output_kind(request, output, false) : 0},
                             {"-MF", rule, rule ? output_kind(request, rule, true) : 0}};
  return outputs_check(outputs, COUNT_OF(outputs), error);
}

/* Copies a result to `path`, or to stdout if that is NULL. */
static bool publish_as(Build *build, const char *result, const char *path, bool is_rule) {
  struct stat made;
  if (stat(result, &made) != 0) return true; /* -M with -MF has no other output */
  size_t size;
  const char *bytes = build_read(build, result, &size);
  if (!bytes) return false;
  if (!path) return fwrite(bytes, 1, size, stdout) == size || fail(build->error, "cannot print");
  Output output;
  if (!output_open(&output, path, output_kind(build->request, path, is_rule), build->error))
    return false;
  fwrite(bytes, 1, size, output.stream);
  if (output.temporary) fchmod(fileno(output.stream), made.st_mode); /* FAT has no modes */
  return output_commit(&output, build->error);
}

static bool publish(Build *build, const char *result, const char *path) {
  return publish_as(build, result, path, false);
}

/* Compiles a unit, and writes its make rule where -MF or -MD says. */
static bool compile_with_rule(Build *build, Unit *unit) {
  const char *place = build->request->dependency_file;
  if (!place && build->request->writes_dependencies) {
    const char *dot = strrchr(unit->name, '.');
    int stem = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - unit->name) : strlen(unit->name));
    place = build_format(build, "%.*s.d", stem, unit->name);
  }
  if (place) unit->rule = build_temporary(build, ".d");
  return compile(build, unit) && (!place || publish_as(build, unit->rule, place, true));
}

/* Where a source's own output goes without -o: its name with another suffix, in this folder. */
static const char *default_name(Build *build, const char *source, const char *suffix) {
  const char *slash = strrchr(source, '/'), *name = slash ? slash + 1 : source;
  const char *dot = strrchr(name, '.');
  return build_format(build, "%.*s%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name,
                      suffix);
}

static bool compile_each(Build *build) {
  const Request *request = build->request;
  const char *suffix = request->keeps_preprocessed        ? ".cu.cpp.ii"
                       : request->goal == GOAL_PTX        ? ".ptx"
                       : request->goal == GOAL_FAT_BINARY ? ".fatbin"
                                                          : ".o";
  bool printed = request->goal == GOAL_PREPROCESSED && !request->keeps_preprocessed;
  for (size_t i = 0; i < arrlenu(request->inputs); i++) {
    Unit unit = {request->inputs[i], request->goal, build_temporary(build, suffix), request->output,
                 NULL};
    if (!unit.name) unit.name = default_name(build, unit.source, suffix);
    const char *place = printed ? request->output : unit.name;
    if (!compile_with_rule(build, &unit) || !publish(build, unit.output, place)) return false;
  }
  return true;
}

/* Gives an object or library for each input. */
static bool gather_objects(Build *build, const char ***objects) {
  const Request *request = build->request;
  for (size_t i = 0; i < arrlenu(request->inputs); i++) {
    const char *input = request->inputs[i];
    if (kind_of(request, input) != INPUT_OBJECT) {
      Unit unit = {input, GOAL_OBJECTS, build_temporary(build, ".o"),
                   default_name(build, input, ".o"), NULL};
      if (!compile_with_rule(build, &unit)) return false;
      input = unit.output;
    }
    arrput(*objects, input);
  }
  return true;
}

/* The static library that -lNAME finds in the -L folders, or NULL. */
static const char *find_archive(Build *build, const char *name) {
  char *const *words = build->request->linker;
  for (size_t i = 0; i < arrlenu(words); i++) {
    if (strncmp(words[i], "-L", 2) != 0) continue;
    const char *path = build_format(build, "%s/lib%s.a", words[i] + 2, name);
    if (file_exists(path)) return path;
  }
  return NULL;
}

static bool add_if_relocatable(Build *build, const char *path, const char ***relocatable) {
  size_t size;
  const char *bytes = build_read(build, path, &size);
  bool shared = has_suffix(path, ".so") || strstr(path, ".so.");
  if (bytes && !shared && memmem(bytes, size, DEVICE_LINK_SYMBOL, strlen(DEVICE_LINK_SYMBOL)))
    arrput(*relocatable, path);
  return bytes != NULL;
}

/* The objects and static libraries that were compiled with -dc. */
static bool find_relocatable(Build *build, const char *const *objects, const char ***relocatable) {
  char *const *words = build->request->linker;
  for (size_t i = 0; i < arrlenu(objects); i++)
    if (!add_if_relocatable(build, objects[i], relocatable)) return false;
  for (size_t i = 0; i < arrlenu(words); i++) {
    if (strncmp(words[i], "-l", 2) != 0 || strcmp(words[i], "-lcudadevrt") == 0) continue;
    const char *archive = find_archive(build, words[i] + 2);
    if (archive && !add_if_relocatable(build, archive, relocatable)) return false;
  }
  return true;
}

/* Sets *linked to the object that holds the linked device code, if there is any to link. */
static bool link_device(Build *build, const char *const *objects, const char **linked) {
  const char **relocatable = NULL;
  bool ok = find_relocatable(build, objects, &relocatable);
  if (ok && relocatable) {
    *linked = build_temporary(build, ".o");
    ok = toolchain_for(build->request->compiler)->link_device(build, relocatable, *linked);
  }
  arrfree(relocatable);
  return ok;
}

/* Heddle's library folder comes first, so that -lcudart never finds NVIDIA's. NVIDIA's other
 * libraries need its driver. They are left out, so the link fails just if the program makes a
 * call that has no stand-in. */
static bool link_program(Build *build, const char *const *objects, const char *device_code,
                         const char *output) {
  const char *libraries = build_format(build, "%s/lib64", build->toolkit);
  Process process = {0};
  process_add(&process, host_compiler(build), "-o", output, "-L", libraries);
  process_add(&process, "-Xlinker", "-rpath", "-Xlinker", libraries);
  add_words(&process, build->request->host);
  if (device_code) process_add(&process, device_code);
  for (size_t i = 0; i < arrlenu(objects); i++) process_add(&process, objects[i]);
  char *const *words = build->request->linker;
  for (size_t i = 0; i < arrlenu(words); i++)
    if (strncmp(words[i], "-l", 2) != 0 || !nvidia_library_named(words[i] + 2))
      process_add(&process, words[i]);
  process_add(&process, "-lheddle_standins", "-Wl,--no-as-needed", "-lcudart", "-Wl,--as-needed");
  return build_step(build, &process, "link the program");
}

static bool make_archive(Build *build, const char *const *objects, const char *output) {
  Process process = {0};
  process_add(&process, "ar", "qcs", output);
  for (size_t i = 0; i < arrlenu(objects); i++) process_add(&process, objects[i]);
  return build_step(build, &process, "make the library");
}

static bool combine(Build *build, const char *const *objects) {
  const char *name = build->request->output, *result = build_temporary(build, "");
  if (build->request->goal == GOAL_ARCHIVE)
    return make_archive(build, objects, result) && publish(build, result, name ? name : "a.a");

  const char *device_code = NULL;
  if (!link_device(build, objects, &device_code)) return false;
  if (build->request->goal == GOAL_DEVICE_LINK) {
    if (!device_code) return fail(build->error, "-dlink needs objects compiled with -dc");
    return publish(build, device_code, name ? name : "a_dlink.o");
  }
  return link_program(build, objects, device_code, result) &&
         publish(build, result, name ? name : "a.out");
}

static bool compile_and_combine(Build *build) {
  const char **objects = NULL;
  bool ok = gather_objects(build, &objects) && combine(build, objects);
  arrfree(objects);
  return ok;
}

bool build_run(const Request *request, Error *error) {
  if (!check_inputs(request, error) || !check_outputs(request, error)) return false;
  Build build = {.request = request, .error = error};
  build.scratch = make_scratch_folder(error);
  if (!build.scratch) return false;
  build.toolkit = cc_toolkit_folder();
  bool ok = request->goal >= GOAL_OBJECTS ? compile_each(&build) : compile_and_combine(&build);
  remove_scratch_folder(build.scratch);
  free(build.toolkit);
  strings_free(build.strings);
  return ok;
}

char *cc_toolkit_folder(void) { return install_path("lib/heddle/cuda"); }
