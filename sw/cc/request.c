#include "sw/cc/request.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/number.h"
#include "base/suggest.h"

/* What a flag does. Those from USE_OUTPUT on take a value. */
typedef enum {
  USE_GOAL,
  USE_DEVICE_COMPILE,
  USE_PREPROCESS_TO_FILE,
  USE_VERBOSE,
  USE_QUIET,
  USE_HOST_SWITCH,
  USE_LINKER_SWITCH,
  USE_DEVICE_SWITCH,
  USE_FAST_MATHS,
  USE_LIST_HEADERS,
  USE_WRITE_HEADERS,
  USE_DEPENDENCY_SWITCH,
  USE_NO_EFFECT,
  USE_REFUSED,
  USE_OUTPUT,
  USE_COMPILER,
  USE_HOST_COMPILER,
  USE_LANGUAGE,
  USE_STANDARD,
  USE_RELOCATABLE,
  USE_DEFAULT_STREAM,
  USE_FOLDERS,
  USE_PREPROCESSOR,
  USE_HOST_VALUE,
  USE_HOST_WORDS,
  USE_LINKER_VALUES,
  USE_LINKER_WORDS,
  USE_DEVICE_VALUE,
  USE_MATHS,
  USE_PTXAS_WORDS,
  USE_MAX_REGISTERS,
  USE_ARCHITECTURE,
  USE_DEPENDENCY_FILE,
  USE_DEPENDENCY_TARGET,
  USE_NO_EFFECT_VALUE,
} Use;

typedef struct {
  const char *name, *long_name;
  Use use;
  Goal goal;
  MathsOption maths;
} Flag;

static const Flag flags[] = {
#include "sw/cc/flags.def"
};

const char *const request_variables[2] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};

bool cc_compiler_named(const char *name, Compiler *compiler, Error *error) {
  static const char *const names[] = {[COMPILER_CLANG] = "clang", [COMPILER_NVCC] = "nvcc"};
  int index = find_name("compiler", name, names, COUNT_OF(names), error);
  if (index >= 0) *compiler = (Compiler)index;
  return index >= 0;
}

static bool takes_value(const Flag *flag) { return flag->use >= USE_OUTPUT; }

/* Whether `word` is `name`, or `name=VALUE`. */
static bool spells(const char *word, const char *name, const char **value) {
  size_t length = strlen(name);
  if (strncmp(word, name, length) != 0 || (word[length] && word[length] != '=')) return false;
  *value = word[length] ? word + length + 1 : NULL;
  return true;
}

/* The flag that `word` names, and any value joined to it: -arch=sm_70, -Iinclude or -t4. */
static const Flag *find_flag(const char *word, const char **value) {
  const Flag *end = flags + COUNT_OF(flags);
  for (const Flag *flag = flags; flag < end; flag++)
    if (spells(word, flag->name, value) || spells(word, flag->long_name, value)) return flag;
  *value = word + 2;
  if (!strchr("DILOUlm", word[1]) && !isdigit((unsigned char)**value)) return NULL;
  for (const Flag *flag = flags; flag < end; flag++)
    if (takes_value(flag) && strlen(flag->name) == 2 && flag->name[1] == word[1]) return flag;
  return NULL;
}

/* Flags of the host's compiler, which makefiles pass and nvcc can be told to forward. */
static bool is_host_flag(const char *word) {
  return word[1] == 'W' || word[1] == 'f' || strcmp(word, "-pthread") == 0;
}

static bool fail_unknown_flag(const char *word, Error *error) {
  const char *names[2 * COUNT_OF(flags)];
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    names[2 * i] = flags[i].name;
    names[2 * i + 1] = flags[i].long_name;
  }
  return fail_unknown(error, "option", word, names, COUNT_OF(names));
}

/* Adds each part of `text`, with `prefix` joined to its front. As in nvcc, a separator is text
 * after a backslash, and between quotes unless they separate too. */
static void add_parts(char ***list, const char *prefix, const char *text, const char *separators) {
  char *part = xstrdup(text);
  while (*(text += strspn(text, separators))) {
    int length = 0;
    for (bool quoted = false; *text && (quoted || !strchr(separators, *text)); text++) {
      if (*text == '"')
        quoted = !quoted;
      else if (!quoted && *text == '\\' && text[1] && strchr(separators, text[1]))
        text++;
      part[length++] = *text;
    }
    arrput(*list, xasprintf("%s%.*s", prefix, length, part));
  }
  free(part);
}

static void add_pair(char ***list, const char *flag, const char *value) {
  arrput(*list, xstrdup(flag));
  arrput(*list, xstrdup(value));
}

static void add_for_nvcc(Request *request, const char *flag, const char *value) {
  arrput(request->nvcc, xasprintf("%s=%s", flag, value));
}

/* A path in one of request_variables has quotes around it if it has spaces. */
static char *unquote(char *path) {
  size_t length = strlen(path);
  if (length < 2 || path[0] != '"' || path[length - 1] != '"') return path;
  path[length - 1] = '\0';
  return path + 1;
}

/* -DA=1,B=2 defines two macros. */
static void add_preprocessor_values(Request *request, const char *flag, const char *value) {
  char **values = NULL;
  add_parts(&values, "", value, ",");
  for (size_t i = 0; i < arrlenu(values); i++)
    add_pair(&request->preprocessor, flag, unquote(values[i]));
  add_pair(&request->nvcc, flag, value);
  strings_free(values);
}

/* A makefile often names a toolkit's headers, which must not hide those of the compiler in use. */
static void add_folders(Request *request, const char *flag, const char *value) {
  char **folders = NULL;
  add_parts(&folders, "", value, ",");
  for (size_t i = 0; i < arrlenu(folders); i++) {
    char *folder = unquote(folders[i]), *header = xasprintf("%s/cuda_runtime_api.h", folder);
    if (!file_exists(header)) {
      add_pair(&request->preprocessor, flag, folder);
      add_pair(&request->nvcc, flag, folder);
    }
    free(header);
  }
  strings_free(folders);
}

static bool read_truth(const Flag *flag, const char *value, bool *truth, Error *error) {
  static const char *const names[] = {"true", "false"};
  int index = find_name(flag->name, value, names, COUNT_OF(names), error);
  *truth = index == 0;
  return index >= 0;
}

static bool choose_language(Request *request, const char *value, Error *error) {
  static const char *const names[] = {"cu", "c", "c++"};
  int index = find_name("-x", value, names, COUNT_OF(names), error);
  request->language = (Language)(LANGUAGE_CUDA + index);
  return index >= 0;
}

static bool choose_stream(Request *request, const Flag *flag, const char *value, Error *error) {
  static const char *const names[] = {"per-thread", "legacy", "null"};
  int index = find_name(flag->name, value, names, COUNT_OF(names), error);
  if (index == 0) add_preprocessor_values(request, "-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  return index >= 0;
}

static bool choose_maths(Request *request, const Flag *flag, const char *value, Error *error) {
  bool truth;
  if (!read_truth(flag, value, &truth, error)) return false;
  request->maths[flag->maths] = truth ? CHOICE_TRUE : CHOICE_FALSE;
  add_for_nvcc(request, flag->name, truth ? "true" : "false");
  return true;
}

static bool bound_registers(Request *request, const char *value, Error *error) {
  uint64_t count = 0;
  if (!parse_whole("-maxrregcount", value, 0, UINT32_MAX, &count, error)) return false;
  request->max_registers = (uint8_t)MIN(count, UINT8_MAX);
  return true;
}

/* Of several targets the oldest is kept, since every GPU that they name runs its PTX. */
static bool note_architecture(Request *request, const Flag *flag, const char *value, Error *error) {
  if (!strcmp(value, "native") || has_prefix(value, "all")) return true;
  const char *digits = value + strcspn(value, "0123456789");
  if (!*digits)
    return fail(error, "%s: '%s' names no architecture, as sm_80 does", flag->name, value);
  uint8_t named = (uint8_t)MIN(MAX(strtoul(digits, NULL, 10), 70UL), 80UL);
  if (!request->architecture || named < request->architecture) request->architecture = named;
  return true;
}

/* Of ptxas's options only the default cache operator of loads and the bound on registers change how
 * a kernel runs. */
static bool add_ptxas_words(Request *request, const Flag *flag, const char *value, Error *error) {
  static const char *const operators[] = {"ca", "cg", "cs", "lu", "cv"};
  char **words = NULL;
  add_parts(&words, "", value, ", =\"");
  int index = 0;
  for (size_t i = 1; index >= 0 && i < arrlenu(words); i++) {
    if (!strcmp(words[i - 1] + strspn(words[i - 1], "-"), "maxrregcount"))
      index = bound_registers(request, words[i], error) ? 0 : -1;
    if (strcmp(words[i - 1], "-dlcm") != 0 && strcmp(words[i - 1], "--def-load-cache") != 0)
      continue;
    index = find_name("-dlcm", words[i], operators, COUNT_OF(operators), error);
    snprintf(request->load_cache, sizeof request->load_cache, "%s",
             index > 0 ? operators[index] : "");
  }
  strings_free(words);
  add_for_nvcc(request, flag->name, value);
  return index >= 0;
}

static bool apply_switch(Request *request, const Flag *flag, Error *error) {
  switch (flag->use) {
    case USE_GOAL: request->goal = flag->goal; break;
    case USE_DEVICE_COMPILE: request->goal = GOAL_OBJECTS, request->relocatable = true; break;
    case USE_PREPROCESS_TO_FILE:
      request->goal = GOAL_PREPROCESSED, request->keeps_preprocessed = true;
      break;
    case USE_VERBOSE: request->verbose = true; break;
    case USE_QUIET:
    case USE_HOST_SWITCH: arrput(request->host, xstrdup(flag->name)); break;
    case USE_LINKER_SWITCH: arrput(request->linker, xstrdup(flag->name)); break;
    case USE_FAST_MATHS:
    case USE_DEVICE_SWITCH: arrput(request->nvcc, xstrdup(flag->name)); break;
    case USE_LIST_HEADERS:
    case USE_WRITE_HEADERS:
    case USE_DEPENDENCY_SWITCH: arrput(request->dependency, xstrdup(flag->name)); break;
    case USE_REFUSED: return fail(error, "nvcc's option %s is not supported", flag->name);
    default: break;
  }
  if (flag->use == USE_QUIET) arrput(request->nvcc, xstrdup(flag->name));
  if (flag->use == USE_FAST_MATHS) request->fast_maths = true;
  if (flag->use == USE_LIST_HEADERS) request->goal = GOAL_PREPROCESSED;
  if (flag->use == USE_WRITE_HEADERS) request->writes_dependencies = true;
  return true;
}

static bool apply_value(Request *request, const Flag *flag, const char *value, Error *error) {
  switch (flag->use) {
    case USE_COMPILER: return cc_compiler_named(value, &request->compiler, error);
    case USE_LANGUAGE: return choose_language(request, value, error);
    case USE_RELOCATABLE: return read_truth(flag, value, &request->relocatable, error);
    case USE_DEFAULT_STREAM: return choose_stream(request, flag, value, error);
    case USE_MATHS: return choose_maths(request, flag, value, error);
    case USE_PTXAS_WORDS: return add_ptxas_words(request, flag, value, error);
    case USE_MAX_REGISTERS:
      add_for_nvcc(request, flag->name, value);
      return bound_registers(request, value, error);
    case USE_ARCHITECTURE: return note_architecture(request, flag, value, error);
    case USE_OUTPUT: request->output = value; break;
    case USE_HOST_COMPILER: request->host_compiler = value; break;
    case USE_STANDARD: request->standard = value; break;
    case USE_DEPENDENCY_FILE: request->dependency_file = value; break;
    case USE_DEPENDENCY_TARGET: request->dependency_target = value; break;
    case USE_FOLDERS: add_folders(request, flag->name, value); break;
    case USE_PREPROCESSOR: add_preprocessor_values(request, flag->name, value); break;
    case USE_HOST_VALUE: add_parts(&request->host, flag->name, value, ""); break;
    case USE_HOST_WORDS: add_parts(&request->host, "", value, ", \""); break;
    case USE_LINKER_VALUES: add_parts(&request->linker, flag->name, value, ","); break;
    case USE_LINKER_WORDS: add_parts(&request->linker, "-Wl,", value, ", \""); break;
    case USE_DEVICE_VALUE: add_for_nvcc(request, flag->name, value); break;
    default: break;
  }
  return true;
}

/* Reads the flag at *cursor, and moves the cursor on if its value is the next word. */
static bool parse_flag(Request *request, char *const **cursor, Error *error) {
  const char *word = **cursor, *value;
  const Flag *flag = find_flag(word, &value);
  if (!flag) {
    if (!is_host_flag(word)) return fail_unknown_flag(word, error);
    arrput(request->host, xstrdup(word));
    return true;
  }
  if (!takes_value(flag))
    return value ? fail(error, "%s takes no value", flag->name)
                 : apply_switch(request, flag, error);
  if (!value) value = *++*cursor;
  return value ? apply_value(request, flag, value, error) : fail(error, "%s needs a value", word);
}

static void add_variable(Request *request, const char *name) {
  const char *value = getenv(name);
  size_t before = arrlenu(request->words);
  add_parts(&request->words, "", value ? value : "", " \t\r\n");
  request->from_environment |= arrlenu(request->words) > before;
}

bool request_parse(Request *request, char *const *arguments, Error *error) {
  *request = (Request){0};
  add_variable(request, request_variables[0]);
  for (; *arguments; arguments++) arrput(request->words, xstrdup(*arguments));
  add_variable(request, request_variables[1]);
  arrput(request->words, NULL);
  for (char *const *word = request->words; *word; word++) {
    if (**word != '-' || !(*word)[1])
      arrput(request->inputs, xstrdup(*word));
    else if (!parse_flag(request, &word, error))
      return request->from_environment &&
             fail(error, "%s (options also come from %s and %s)", error->message,
                  request_variables[0], request_variables[1]);
  }
  return true;
}

void request_free(Request *request) {
  char **lists[] = {request->words, request->inputs, request->preprocessor, request->dependency,
                    request->host,  request->nvcc,   request->linker};
  for (size_t i = 0; i < COUNT_OF(lists); i++) strings_free(lists[i]);
}

unsigned request_architecture(const Request *request) {
  return request->architecture ? request->architecture : 75;
}

bool request_maths(const Request *request, MathsOption option) {
  if (request->maths[option] != CHOICE_UNSET) return request->maths[option] == CHOICE_TRUE;
  if (option == MATHS_FMAD) return true;
  return option == MATHS_FTZ ? request->fast_maths : !request->fast_maths;
}
