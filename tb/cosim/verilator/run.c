#include "tb/cosim/verilator/run.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"

#define LINKS "_links"

/* Link 0 is the design's file, which keeps what it can of its name; the rest are its folders. */
static size_t link_count(const Design *design) { return 1 + arrlenu(design->folders); }

static const char *link_target(const Design *design, size_t link) {
  return link ? design->folders[link - 1] : design->file;
}

static char *link_name(const Design *design, size_t link) {
  if (link) return xasprintf(LINKS "/%zu_folder", link);
  char *name = xasprintf(LINKS "/%s", basename(design->file));
  for (char *c = name + strlen(LINKS "/"); *c; c++)
    if (!isalnum((unsigned char)*c) && *c != '.') *c = '_';
  return name;
}

static bool add_links(const Design *design, const char *folder, Process *verilator, Error *error) {
  char *links = xasprintf("%s/" LINKS, folder);
  bool ok = make_folders(links, error);
  free(links);
  for (size_t link = 0; ok && link < link_count(design); link++) {
    char *name = link_name(design, link), *path = xasprintf("%s/%s", folder, name);
    ok = !symlink(link_target(design, link), path) ||
         fail(error, "cannot make the link %s: %s", path, strerror(errno));
    if (link) process_add(verilator, "-y");
    process_add(verilator, name);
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
      if (!strncmp(at, name, strlen(name))) {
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

/* Newer Verilators end with a report of their time and memory, in lines that begin "- ". */
static void cut_report(char *output) {
  char *report = strstr(output, "- V e r i l a t i o n");
  if (report) *report = '\0';
}

/* Without the closing line, and the pointers to Verilator's manual. */
static void fail_as_verilator(char *output, Error *error) {
  fail(error, "Verilator refuses the Verilog:");
  for (char *rest, *line = strtok_r(output, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
    if (!strstr(line, "Exiting due to") && !strstr(line, "https://verilator.org"))
      error_append(error, "\n%s", line);
}

char *verilator_run(const Design *design, const char *folder, Process *arguments, Error *error) {
  Process verilator = {.folder = folder};
  process_add(&verilator, "verilator", "-Wno-fatal", "--no-timing", "--timescale", "1ns/1ps",
              "--Mdir", ".");
  process_setenv(&verilator, "LC_ALL", "C"); /* or Perl complains of a locale that is missing */
  for (size_t i = 0; i < arrlenu(arguments->argv); i++) process_add(&verilator, arguments->argv[i]);
  char *output = NULL;
  int status =
      add_links(design, folder, &verilator, error) ? process_run(&verilator, &output, error) : -1;
  if (status >= 0) cut_report(output);
  char *said = status < 0 ? NULL : verilator_real_paths(design, output);
  if (status > 0) {
    fail_as_verilator(said, error);
    free(said);
  }
  free(output);
  process_free(&verilator);
  process_free(arguments);
  return status ? NULL : said;
}
