/* heddle new: a working scheduler and its reference, to start from. */
#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "sw/cli/command.h"
#include "tb/cosim/port/port.h"

enum { TEMPLATE_LIMIT = 1 << 16 };

static const char placeholder[] = "@NAME@";

static const Option options[] = {
    {"port", "warp|block",
     .help = "start from the warp scheduler gto (the default), or the dispatcher rr"},
    {0},
};

static bool write_from_template(const char *path, const char *port, const char *suffix,
                                const char *name, Error *error) {
  char *source = install_path("share/heddle/tb/templates/%s%s", port, suffix);
  char *text = file_read(source, TEMPLATE_LIMIT, NULL, error);
  Output output;
  bool ok = text && output_open(&output, path, FILE_UNGUARDED, error);
  if (ok) {
    const char *rest = text;
    for (const char *at; (at = strstr(rest, placeholder)); rest = at + strlen(placeholder))
      fprintf(output.stream, "%.*s%s", (int)(at - rest), rest, name);
    fputs(rest, output.stream);
    ok = output_commit(&output, error);
  }
  free(text);
  free(source);
  return ok;
}

/* The name goes into comments, which it must not be able to end. */
static bool check_name(const char *name, Error *error) {
  for (const char *c = name; *c; c++)
    if (iscntrl((unsigned char)*c)) return fail(error, "the name holds a control character");
  return *name || fail(error, "the name is empty; give one such as 'mine' or 'folder/mine'");
}

static bool check_absent(const char *path, Error *error) {
  return !file_exists(path) ||
         fail(error, "%s exists already; remove it, or choose another name", path);
}

static bool write_pair(const char *stem, const char *suffix, const char *port, Error *error) {
  const char *name = basename(stem);
  char *verilog = xasprintf("%s%s", stem, suffix), *c = xasprintf("%s.c", stem);
  bool ok = check_name(name, error) && check_absent(verilog, error) && check_absent(c, error) &&
            output_check(c, FILE_UNGUARDED, error) &&
            write_from_template(verilog, port, ".v", name, error);
  if (ok && !(ok = write_from_template(c, port, ".c", name, error))) remove(verilog);
  if (ok) printf("wrote %s, and its reference %s\n", verilog, c);
  free(verilog);
  free(c);
  return ok;
}

static int new_scheduler(const Arguments *arguments, Error *error) {
  if (arguments->operand_count != 1)
    return fail(error, "usage: heddle new NAME [--port warp|block]");
  const char *port = option_value(arguments, "port");
  PortKind kind = PORT_WARP;
  if (port && !port_find(port, &kind, error)) return STATUS_UNABLE;
  const char *name = arguments->operands[0];
  const char *suffix = has_suffix(name, ".sv") ? ".sv" : ".v";
  char *stem = xstrndup(name, strlen(name) - (has_suffix(name, suffix) ? strlen(suffix) : 0));
  write_pair(stem, suffix, port_infos[kind].name, error);
  free(stem);
  return (int)error->status;
}

const Command new_command = {
    .name = "new",
    .usage = "NAME [--port warp|block]",
    .summary = "Write NAME.v and NAME.c: a working scheduler and its reference, ready to edit.",
    .example = "heddle new mine && heddle verify --rtl mine.v",
    .options = options,
    .run = new_scheduler,
};
