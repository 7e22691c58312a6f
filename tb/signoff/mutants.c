#include "tb/signoff/mutants.h"

#include <libgen.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/links.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/cosim/verilator/variant.h"
#include "tb/signoff/visible.h"

#define SELECTOR "heddle_mutant" /* see harness.c */

enum { SOURCE_LIMIT = 16 << 20, CONTEXT_LINES = 2 };

bool is_library_file(const Design *design, const char *path) {
  char *installed = install_path("share/heddle"), *library = path_without_links(installed);
  char *file = path_without_links(path);
  bool is_ours = has_prefix(file, library) && file[strlen(library)] == '/';
  free(installed);
  free(library);
  free(file);
  return is_ours && !design->built_in;
}

static unsigned lines_in(const char *text, size_t length) {
  unsigned count = 0;
  for (size_t i = 0; i < length; i++) count += text[i] == '\n';
  return count;
}

static unsigned line_at(const char *text, size_t offset) { return 1 + lines_in(text, offset); }

bool mutants_find(Mutants *mutants, const Design *design, Error *error) {
  *mutants = (Mutants){0};
  for (size_t i = 0; i < arrlenu(design->sources); i++) {
    MutableFile file = {.path = design->sources[i]};
    if (is_library_file(design, file.path)) continue;
    if (!(file.text = file_read(file.path, SOURCE_LIMIT, NULL, error))) return false;
    file.mutations = mutations_find(file.text, design->defines);
    arrput(mutants->files, file);
  }
  for (MutableFile *file = mutants->files; file < mutants->files + arrlenu(mutants->files);
       file++) {
    size_t site = 0;
    unsigned line = 1;
    for (Mutation *each = file->mutations; each < file->mutations + arrlenu(file->mutations);
         each++) {
      line += lines_in(file->text + site, each->site.start - site);
      site = each->site.start;
      Mutant mutant = {file, each, line + lines_in(file->text + site, each->replaced.start - site),
                       line};
      arrput(mutants->all, mutant);
    }
  }
  return true;
}

void mutants_free(Mutants *mutants) {
  for (size_t i = 0; i < arrlenu(mutants->files); i++) {
    free(mutants->files[i].text);
    mutations_free(mutants->files[i].mutations);
  }
  arrfree(mutants->files);
  arrfree(mutants->all);
}

/* The part of the file within `span`, which holds the change. */
static char *changed_text(const Mutant *mutant, Span span) {
  const char *text = mutant->file->text;
  Span old = mutant->mutation->replaced;
  return xasprintf("%.*s%s%.*s", (int)(old.start - span.start), text + span.start,
                   mutant->mutation->replacement, (int)(span.end - old.end), text + old.end);
}

/* ---- Diffs ---- */

/* To the start of its first line and past the end of its last, and then `more` lines each way. */
static Span whole_lines(const char *text, Span span, unsigned more) {
  for (unsigned i = 0; i <= more; i++) {
    span.start -= i && span.start;
    while (span.start && text[span.start - 1] != '\n') span.start--;
    span.end += strcspn(text + span.end, "\n");
    span.end += !!text[span.end];
  }
  return span;
}

static unsigned print_lines(FILE *stream, char mark, const char *text, size_t size) {
  unsigned count = 0;
  for (size_t at = 0, length; at < size; at += length + 1, count++) {
    length = strcspn(text + at, "\n");
    fprintf(stream, "%c%.*s\n", mark, (int)length, text + at);
  }
  return count;
}

char *mutant_diff(const Mutant *mutant) {
  const char *text = mutant->file->text, *name = strrchr(mutant->file->path, '/') + 1;
  Span inner = whole_lines(text, mutant->mutation->replaced, 0);
  Span outer = whole_lines(text, mutant->mutation->replaced, CONTEXT_LINES);
  char *changed = changed_text(mutant, inner), *body;
  size_t size;
  FILE *stream = open_memstream(&body, &size);
  unsigned kept = print_lines(stream, ' ', text + outer.start, inner.start - outer.start);
  unsigned gone = print_lines(stream, '-', text + inner.start, inner.end - inner.start);
  unsigned come = print_lines(stream, '+', changed, strlen(changed));
  kept += print_lines(stream, ' ', text + inner.end, outer.end - inner.end);
  fclose(stream);
  unsigned line = line_at(text, outer.start);
  char *diff = xasprintf("--- %s\n+++ %s\n@@ -%u,%u +%u,%u @@\n%s", name, name, line, kept + gone,
                         line, kept + come, body);
  free(changed);
  free(body);
  return diff;
}

/* ---- Copies of the design. Each file lies at its own absolute path, under the copy's folder. ----
 */

static char **moved(const char *folder, char *const *paths) {
  char **copies = NULL;
  for (size_t i = 0; i < arrlenu(paths); i++) arrput(copies, xasprintf("%s%s", folder, paths[i]));
  return copies;
}

static bool write_copy(const char *folder, const char *path, const char *text, Error *error) {
  char *copy = xasprintf("%s%s", folder, path), *parent = xstrdup(copy);
  bool ok = make_folders(dirname(parent), error) && file_write(copy, text, strlen(text), error);
  free(parent);
  free(copy);
  return ok;
}

static bool copy_design(const Design *design, const char *folder, Design *copy, Error *error) {
  *copy = *design;
  copy->file = xasprintf("%s%s", folder, design->file);
  copy->listed = moved(folder, design->listed);
  copy->libraries = moved(folder, design->libraries);
  copy->folders = moved(folder, design->folders);
  copy->sources = moved(folder, design->sources);
  bool ok = true;
  for (size_t i = 0; ok && i < arrlenu(copy->folders); i++)
    ok = make_folders(copy->folders[i], error);
  for (size_t i = 0; ok && i < arrlenu(design->sources); i++) {
    char *text = file_read(design->sources[i], SOURCE_LIMIT, NULL, error);
    ok = text && write_copy(folder, design->sources[i], text, error);
    free(text);
  }
  return ok;
}

void design_copy_free(Design *copy) {
  free(copy->file);
  strings_free(copy->listed);
  strings_free(copy->libraries);
  strings_free(copy->folders);
  strings_free(copy->sources);
}

bool mutant_apply(const Mutant *mutant, const Design *design, const char *folder, Design *copy,
                  Error *error) {
  char *text = changed_text(mutant, (Span){0, strlen(mutant->file->text)});
  bool ok = copy_design(design, folder, copy, error) &&
            write_copy(folder, mutant->file->path, text, error);
  free(text);
  return ok;
}

/* ---- Many mutants in one text ---- */

static const struct {
  const char *open, *before, *after, *original, *close; /* `before` takes the number */
} forms[] = {
    [SITE_STATEMENT] = {"begin ", "if (" SELECTOR " == %zu) ", " else ", "", " end"},
    [SITE_CONDITION] = {"", SELECTOR " == %zu ? |(", ") : ", "|(", ")"},
    [SITE_VALUE] = {"", SELECTOR " == %zu ? (", ") : ", "(", ")"},
};

static void print_on_one_line(FILE *stream, const Mutant *mutant) {
  char *text = changed_text(mutant, mutant->mutation->site);
  Token *tokens = visible_tokens(text, NULL);
  for (const Token *token = tokens; token->kind != TOKEN_END; token++)
    fprintf(stream, "%.*s%s", (int)(token->end - token->start), token->start,
            token->end == token[1].start ? "" : " ");
  arrfree(tokens);
  free(text);
}

static char *combined_text(const Mutants *mutants, const MutableFile *file, const int *chosen,
                           size_t count) {
  char *text;
  size_t size, copied = 0;
  FILE *stream = open_memstream(&text, &size);
  const Mutation *open = NULL;
  for (size_t i = 0; i <= count; i++) {
    const Mutant *mutant = i < count && chosen[i] >= 0 ? &mutants->all[chosen[i]] : NULL;
    if (i < count && (!mutant || mutant->file != file)) continue;
    if (open && (!mutant || mutant->mutation->site.start != open->site.start)) {
      fprintf(stream, "%s%.*s%s", forms[open->site_kind].original, (int)(open->site.end - copied),
              file->text + copied, forms[open->site_kind].close);
      copied = open->site.end;
      open = NULL;
    }
    if (!mutant) break;
    if (!open) {
      open = mutant->mutation;
      fprintf(stream, "%.*s %s", (int)(open->site.start - copied), file->text + copied,
              forms[open->site_kind].open);
      copied = open->site.start;
    }
    fprintf(stream, forms[open->site_kind].before, i + 1);
    print_on_one_line(stream, mutant);
    fputs(forms[open->site_kind].after, stream);
  }
  fputs(file->text + copied, stream);
  fclose(stream);
  return text;
}

/* Whether Verilator names the place in an error, or in the notes under one, and not in a warning.
 */
static bool blames(const char *message, const char *place) {
  for (const char *at = message; (at = strstr(at, place)); at++) {
    const char *mark = at;
    while (mark > message && !has_prefix(mark, "\n%")) mark--;
    if (has_prefix(mark, "\n%Error")) return true;
  }
  return false;
}

/* Returns whether there were any to drop. */
static bool drop_refused(const Mutants *mutants, int *chosen, size_t count, const char *message) {
  bool dropped = false;
  for (size_t i = 0; i < count; i++) {
    if (chosen[i] < 0) continue;
    const Mutant *mutant = &mutants->all[chosen[i]];
    unsigned last = line_at(mutant->file->text, mutant->mutation->site.end);
    for (unsigned line = mutant->site_line; line <= last; line++) {
      char *place = xasprintf("%s:%u:", strrchr(mutant->file->path, '/'), line);
      if (blames(message, place)) chosen[i] = -1, dropped = true;
      free(place);
    }
  }
  return dropped;
}

const Shim *mutants_combine(const Mutants *mutants, int *chosen, size_t count, const Design *design,
                            const char *folder, Design *copy, Error *error) {
  if (!copy_design(design, folder, copy, error)) return NULL;
  copy->has_mutants = true;
  Error refusal = {0};
  const Shim *variant = NULL;
  do {
    for (MutableFile *file = mutants->files; file < mutants->files + arrlenu(mutants->files);
         file++) {
      char *text = combined_text(mutants, file, chosen, count);
      bool written = write_copy(folder, file->path, text, error);
      free(text);
      if (!written) return error_clear(&refusal), NULL;
    }
    variant = variant_load(copy, VARIANT_BENCH, &refusal);
  } while (!variant && drop_refused(mutants, chosen, count, refusal.message));
  if (!variant) fail(error, "%s", refusal.message);
  error_clear(&refusal);
  return variant;
}
