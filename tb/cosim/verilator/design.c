#include "tb/cosim/verilator/design.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/file.h"
#include "base/paths.h"

enum { SOURCE_LIMIT = 1 << 20 }; /* bytes of one built-in file */

void design_add_library(Design *design) {
  static const char *const layers[] = {"policies", "parts", "core"};
  for (size_t kind = 0; kind < PORT_KINDS; kind++) {
    if (design->port.info && design->port.info != &port_infos[kind]) continue;
    for (size_t i = 0; i < COUNT_OF(layers); i++)
      arrput(design->folders,
             install_path("share/heddle/rtl/%s/%s", port_infos[kind].folder, layers[i]));
  }
  arrput(design->folders, install_path("share/heddle/rtl/common"));
  arrput(design->folders, install_path("share/heddle/rtl/ports"));
}

void design_add_parameters(Design *design, bool (*declares)(const void *top, const char *name),
                           const void *top) {
  const PortParams *params = &design->port.params;
  for (const Parameter *parameter = port_parameters(params->kind); parameter->name; parameter++) {
    char *name = parameter_verilog_name(parameter);
    if (declares(top, name))
      arrput(design->parameters, xasprintf("%s=%u", name, parameter_get(parameter, params)));
    free(name);
  }
}

void design_select_inputs(Design *design, InputSet others) {
  design->port = port_reading(&design->port.params, design->reads | others);
  port_add_stats(&design->port, &design->stats);
  design->unused = 0;
  FOR_EACH_SIGNAL(input, &design->port.inputs) {
    if (!(design->declared & input->self))
      design->unused |= bit((unsigned)(input - design->port.inputs.list));
  }
}

static void digest_all(Digest *digest, char *const *texts) {
  for (size_t i = 0; i < arrlenu(texts); i++) digest_text(digest, texts[i]);
  digest_text(digest, "");
}

bool design_digest(const Design *design, Digest *digest, Error *error) {
  digest_text(digest, design->top);
  digest_all(digest, design->parameters);
  digest_all(digest, design->defines);
  for (size_t i = 0; i < arrlenu(design->listed); i++)
    digest_text(digest, basename(design->listed[i]));
  for (size_t i = 0; i < arrlenu(design->sources); i++) {
    digest_text(digest, basename(design->sources[i]));
    if (!digest_file(digest, design->sources[i], error)) return false;
  }
  for (size_t i = 0; i < arrlenu(design->tables); i++)
    if (design->tables[i].path && !digest_file(digest, design->tables[i].path, error)) return false;
  return true;
}

/* ---- Built-in designs. Every run opens two, so they are read here without starting Verilator. */

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* The name of an instance's port or parameter, after its dot, does not count. */
static bool has_word(const void *code, const char *word) {
  for (const char *at = code; (at = strstr(at, word)); at++)
    if ((at == code || (!is_word_character(at[-1]) && at[-1] != '.')) &&
        !is_word_character(at[strlen(word)]))
      return true;
  return false;
}

static char *read_without_comments(const char *path, Error *error) {
  char *code = file_read(path, SOURCE_LIMIT, NULL, error);
  for (char *comment = code; comment && (comment = strstr(comment, "//"));)
    memset(comment, ' ', strcspn(comment, "\n"));
  return code;
}

/* An stb_ds map from a name, which a module and its header share. */
typedef struct {
  char *key;
  char *paths[2]; /* given away when they are taken */
} LibraryName;

static LibraryName *list_library(const Design *design) {
  static const char *const suffixes[] = {".v", ".vh"};
  LibraryName *library = NULL;
  sh_new_arena(library);
  for (size_t f = 0; f < arrlenu(design->folders); f++)
    for (size_t s = 0; s < COUNT_OF(suffixes); s++) {
      char **names = list_folder(design->folders[f], suffixes[s]);
      for (size_t i = 0; i < arrlenu(names); i++) {
        if (shgeti(library, names[i]) < 0) shputs(library, (LibraryName){.key = names[i]});
        shgetp(library, names[i])->paths[s] =
            xasprintf("%s/%s%s", design->folders[f], names[i], suffixes[s]);
      }
      strings_free(names);
    }
  return library;
}

/* A library file is named after its module, so `code` needs the files whose names it holds. */
static void take_files_named(Design *design, LibraryName *library, char *code) {
  for (char *end = code; *end;) {
    char *word = end;
    while (is_word_character(*end)) end++;
    char after = *end;
    *end = '\0';
    ptrdiff_t found = end > word && (word == code || word[-1] != '.') ? shgeti(library, word) : -1;
    for (size_t s = 0; found >= 0 && s < COUNT_OF(library->paths); s++) {
      if (library[found].paths[s]) arrput(design->sources, library[found].paths[s]);
      library[found].paths[s] = NULL;
    }
    if ((*end = after)) end++;
  }
}

/* The top module's body is in its file, and in the headers other than its port list. */
static void note_inputs(Design *design, const char *path, const char *code) {
  bool is_body =
      has_suffix(path, ".vh") ? !has_suffix(path, "_ports.vh") : path == design->sources[0];
  if (!is_body) return;
  FOR_EACH_SIGNAL(input, &design->port.inputs) {
    if (!input->is_optional) continue;
    char *name = xasprintf("%s_i", input->name);
    if (has_word(code, name)) design->reads |= input->self;
    free(name);
  }
}

static bool add_sources(Design *design, Error *error) {
  LibraryName *library = list_library(design);
  take_files_named(design, library, design->top);
  bool ok = design->sources || fail(error, "%s is missing", design->file);
  for (size_t i = 0; ok && i < arrlenu(design->sources); i++) {
    char *code = read_without_comments(design->sources[i], error);
    ok = code;
    if (ok && !i) design_add_parameters(design, has_word, code);
    if (ok) note_inputs(design, design->sources[i], code);
    if (ok) take_files_named(design, library, code);
    free(code);
  }
  for (size_t i = 0; i < shlenu(library); i++) {
    free(library[i].paths[0]);
    free(library[i].paths[1]);
  }
  shfree(library);
  return ok;
}

static char *built_in_top(const PortParams *params) {
  char *top = xasprintf("%s_%s", port_infos[params->kind].folder, port_policy_name(params));
  for (char *dash; (dash = strchr(top, '-'));) *dash = '_';
  return top;
}

bool design_built_in(Design *design, const PortParams *params, Error *error) {
  *design = (Design){.port = port_describe(params), .built_in = true, .top = built_in_top(params)};
  design_add_library(design);
  design->file = xasprintf("%s/%s.v", design->folders[0], design->top);
  if (!add_sources(design, error)) return false;
  PortStats stats = port_policy_stats(params);
  for (unsigned i = 0; i < stats.count; i++)
    port_stats_add(&design->stats, xstrdup(stats.list[i].name), stats.list[i].bits);
  design->port.params.rtl.count = 0;
  design->declared = design->port.reads;
  design_select_inputs(design, 0);
  return true;
}

void design_free(Design *design) {
  free(design->file);
  free(design->top);
  free(design->top_file);
  strings_free(design->listed);
  strings_free(design->libraries);
  strings_free(design->extensions);
  strings_free(design->defines);
  strings_free(design->folders);
  strings_free(design->sources);
  tables_free(design->tables);
  strings_free(design->parameters);
  strings_free(design->own_parameters);
  for (unsigned i = 0; i < design->stats.count; i++) free((char *)design->stats.list[i].name);
  *design = (Design){0};
}
