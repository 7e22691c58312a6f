#include "sw/cc/copies.h"

#include <regex.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/file.h"

enum { WIDEST = 16, LOOPED = 128, LONGEST = 1024 }; /* bytes */

#define ATTRIBUTES \
  "( noundef| nonnull| writeonly| readonly| dereferenceable(_or_null)?\\([0-9]+\\))*"
#define POINTER "(ptr|ptr addrspace\\([0-9]\\))" ATTRIBUTES " align ([0-9]+)" ATTRIBUTES " (.+)"
#define CALL                                                                     \
  "^  (tail )?call void @llvm\\.mem(cpy|set)[.a-z0-9]+\\(" POINTER ", (" POINTER \
  "|i8 0), i64 ([0-9]+), i1 false\\)( #[0-9]+)?(, !dbg ![0-9]+)?"

/* CALL's groups, and each POINTER's from its first. */
enum { TO = 3, FROM = 11, BYTES = 18, PLACE = 20, GROUPS };
enum { ALIGNMENT = 3, VALUE = 6 };

typedef struct {
  FILE *out;
  const char *line;
  regmatch_t groups[GROUPS];
  unsigned pieces; /* so far, which number the new values */
} Rewriter;

#define GROUP(rewriter, n)                                          \
  (int)((rewriter)->groups[n].rm_eo - (rewriter)->groups[n].rm_so), \
      (rewriter)->line + MAX((rewriter)->groups[n].rm_so, 0)

static unsigned long number(const Rewriter *rewriter, int group) {
  return strtoul(rewriter->line + rewriter->groups[group].rm_so, NULL, 10);
}

static void point(const Rewriter *rewriter, const char *name, int pointer, unsigned long offset) {
  fprintf(rewriter->out, "  %%piece.%s.%u = getelementptr inbounds i8, %.*s %.*s, i64 %lu%.*s\n",
          name, rewriter->pieces, GROUP(rewriter, pointer), GROUP(rewriter, pointer + VALUE),
          offset, GROUP(rewriter, PLACE));
}

/* Returns false, having written nothing, if LLVM does as well. */
static bool rewrite(Rewriter *rewriter) {
  bool copies = rewriter->groups[FROM].rm_so >= 0;
  unsigned long bytes = number(rewriter, BYTES);
  unsigned long all = WIDEST | bytes | number(rewriter, TO + ALIGNMENT) |
                      (copies ? number(rewriter, FROM + ALIGNMENT) : 0);
  unsigned long width = all & -all;
  if (bytes > LONGEST || width < (bytes < LOOPED ? WIDEST : 4)) return false;
  const char *type = width == WIDEST ? "<4 x i32>" : width == 8 ? "i64" : "i32";
  for (unsigned long offset = 0; offset < bytes; offset += width, rewriter->pieces++) {
    unsigned n = rewriter->pieces;
    point(rewriter, "to", TO, offset);
    if (copies) {
      point(rewriter, "from", FROM, offset);
      fprintf(rewriter->out, "  %%piece.%u = load %s, %.*s %%piece.from.%u, align %lu%.*s\n", n,
              type, GROUP(rewriter, FROM), n, width, GROUP(rewriter, PLACE));
      fprintf(rewriter->out, "  store %s %%piece.%u", type, n);
    } else {
      fprintf(rewriter->out, "  store %s zeroinitializer", type);
    }
    fprintf(rewriter->out, ", %.*s %%piece.to.%u, align %lu%.*s\n", GROUP(rewriter, TO), n, width,
            GROUP(rewriter, PLACE));
  }
  return true;
}

char *widen_copies(const char *ir) {
  regex_t call;
  char *text = NULL, *lines = xstrdup(ir), *rest;
  size_t size;
  Rewriter rewriter = {.out = open_memstream(&text, &size)};
  if (!rewriter.out || regcomp(&call, CALL, REG_EXTENDED) != 0) abort();
  for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    rewriter.line = line;
    if (!strstr(line, "@llvm.mem") || regexec(&call, line, GROUPS, rewriter.groups, 0) != 0 ||
        !rewrite(&rewriter))
      fprintf(rewriter.out, "%s\n", line);
  }
  fclose(rewriter.out);
  regfree(&call);
  free(lines);
  return text;
}
