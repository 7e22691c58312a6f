#include "tb/cosim/verilator/links.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"

size_t link_count(const Design *design) { return 1 + arrlenu(design->folders); }

static const char *link_target(const Design *design, size_t link) {
  return link ? design->folders[link - 1] : design->file;
}

char *link_name(const Design *design, size_t link) {
  if (link) return xasprintf(LINKS "/%zu_folder", link);
  char *name = xasprintf(LINKS "/%s", basename(design->file));
  for (char *c = name + strlen(LINKS "/"); *c; c++)
    if (!isalnum((unsigned char)*c) && *c != '.') *c = '_';
  return name;
}

bool links_make(const Design *design, const char *folder, Error *error) {
  char *links = xasprintf("%s/" LINKS, folder);
  bool ok = make_folders(links, error);
  free(links);
  for (size_t link = 0; ok && link < link_count(design); link++) {
    char *name = link_name(design, link), *path = xasprintf("%s/%s", folder, name);
    ok = !symlink(link_target(design, link), path) ||
         fail(error, "cannot make the link %s: %s", path, strerror(errno));
    free(name);
    free(path);
  }
  return ok;
}

char *verilator_real_paths(const Design *design, const char *text) {
  char *real;
  size_t size;
  FILE *stream = open_memstream(&real, &size);
  for (const char *at; (at = strstr(text, LINKS "/"));) {
    fwrite(text, 1, (size_t)(at - text), stream);
    text = at;
    for (size_t link = 0; text == at && link < link_count(design); link++) {
      char *name = link_name(design, link);
      if (has_prefix(at, name)) {
        fputs(link_target(design, link), stream);
        text += strlen(name);
      }
      free(name);
    }
    if (text == at) fputc(*text++, stream);
  }
  fputs(text, stream);
  fclose(stream);
  return real;
}
