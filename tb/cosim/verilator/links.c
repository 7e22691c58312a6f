#include "tb/cosim/verilator/links.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"

/* The links are numbered: the files to compile, then the library files, then the folders. */
static size_t compiled_count(const Design *design) { return MAX(1, arrlenu(design->listed)); }

static size_t file_count(const Design *design) {
  return compiled_count(design) + arrlenu(design->libraries);
}

static size_t link_count(const Design *design) {
  return file_count(design) + arrlenu(design->folders);
}

static const char *link_target(const Design *design, size_t link) {
  if (link >= file_count(design)) return design->folders[link - file_count(design)];
  if (link >= compiled_count(design)) return design->libraries[link - compiled_count(design)];
  return design->listed ? design->listed[link] : design->file;
}

static char *link_name(const Design *design, size_t link) {
  if (link >= file_count(design))
    return xasprintf(LINKS "/%zu_folder", link - file_count(design) + 1);
  const char *file = basename(link_target(design, link));
  char *name = link ? xasprintf(LINKS "/%zu.%s", link, file) : xasprintf(LINKS "/%s", file);
  for (char *c = name + strlen(LINKS "/"); *c; c++)
    if (!isalnum((unsigned char)*c) && *c != '.') *c = '_';
  return name;
}

void links_add_arguments(const Design *design, Process *tool) {
  for (size_t i = 0; i < arrlenu(design->defines); i++)
    process_addf(tool, "-D%s", design->defines[i]);
  for (size_t i = 0; i < arrlenu(design->extensions); i++)
    process_addf(tool, "+libext+%s", design->extensions[i]);
  for (size_t link = 0; link < link_count(design); link++) {
    char *name = link_name(design, link);
    if (link >= file_count(design)) process_addf(tool, "-I%s", name);
    if (link >= compiled_count(design)) process_add(tool, link < file_count(design) ? "-v" : "-y");
    arrput(tool->argv, name);
  }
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

void links_digest(const Design *design, Digest *digest) {
  for (size_t i = 0; i < arrlenu(design->sources); i++)
    for (size_t link = 0; link < link_count(design); link++) {
      const char *target = link_target(design, link);
      if (!has_prefix(design->sources[i], target)) continue;
      char *name = link_name(design, link);
      digest_text(digest, name);
      digest_text(digest, design->sources[i] + strlen(target));
      free(name);
    }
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
