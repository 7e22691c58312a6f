#include "sw/viewer/viewer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/process.h"
#include "sw/viewer/layout.h"

enum { PNG_LIMIT = 64 << 20, SCREEN_MARGIN = 200 /* pixels */ };

typedef struct {
  char *waveform, *layout, *picture; /* the last two are in a scratch folder */
  Framing framing;
  int script; /* a descriptor */
} View;

/* The script goes by a pipe, since GTKWave cannot find one whose path is not ASCII. */
static int pipe_script(Error *error) {
  enum { FIRST_FREE = 10 }; /* a shell on the way may use the descriptors below it */
  size_t size;
  char *path = install_path("share/heddle/waves/view.tcl");
  char *text = file_read(path, PIPE_BUF, &size, error);
  int ends[2], script = -1;
  if (text && pipe2(ends, O_CLOEXEC) == 0) {
    if (write(ends[1], text, size) >= 0) script = fcntl(ends[0], F_DUPFD, FIRST_FREE);
    close(ends[0]), close(ends[1]);
  }
  if (text && script < 0) fail(error, "cannot pass %s to GTKWave: %s", path, strerror(errno));
  free(text), free(path);
  return script;
}

static void set_time(Process *process, const char *name, uint64_t time) {
  char *text = xasprintf("%" PRIu64, time);
  process_setenv(process, name, text);
  free(text);
}

/* Values reach the script through the environment, so that none is read as Tcl. */
static void add_gtkwave(Process *process, const View *view, const char *waveform) {
  set_time(process, "HEDDLE_FROM", view->framing.from);
  set_time(process, "HEDDLE_TO", view->framing.to);
  set_time(process, "HEDDLE_MARKER", view->framing.marker);
  char *script = xasprintf("/dev/fd/%d", view->script);
  process_add(process, "gtkwave", "--rcvar", "splash_disable on", "--rcvar", "hide_sst on",
              "--rcvar", "hier_max_level 2", "-S", script, waveform, view->layout);
  free(script);
}

static bool need(const char *program, const char *packages, Error *error) {
  return process_on_path(program) ||
         fail(error, "%s is missing; install it with: sudo apt-get install %s", program, packages);
}

static bool open_window(const View *view, Error *error) {
  if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))
    return fail(error, "there is no display; --png FILE saves a picture without one");
  Process process = {0};
  add_gtkwave(&process, view, view->waveform);
  return process_check(&process, error);
}

static bool save_picture(const View *view, const char *scratch, const char *path, Error *error) {
  if (!need("xvfb-run", "xvfb xauth", error)) return false;
  /* The picture's title is the waveform's path, which should not tell the user's folders. */
  char *title = xasprintf("./%s", basename(view->waveform)),
       *link = xasprintf("%s/%s", scratch, title);
  bool is_linked = symlink(view->waveform, link) == 0 || fail_on(error, "create", link);
  free(link);
  if (!is_linked) return free(title), false;
  Process process = {.folder = scratch};
  process_add(&process, "xvfb-run", "-a", "-s");
  process_addf(&process, "-screen 0 %ux%ux24", view->framing.width + SCREEN_MARGIN,
               view->framing.height + SCREEN_MARGIN);
  process_setenv(&process, "HEDDLE_PNG", basename(view->picture)); /* GTKWave reads it as Tcl */
  /* xvfb-run does not tidy up after Ctrl-C, and cannot take a folder whose name has a space. */
  process_setenv(&process, "TMPDIR", ".");
  process_setenv(&process, "GDK_BACKEND", "x11");
  add_gtkwave(&process, view, title);
  free(title);
  size_t size;
  char *bytes =
      process_check(&process, error) ? file_read(view->picture, PNG_LIMIT, &size, error) : NULL;
  bool ok = bytes && output_write(path, FILE_PICTURE, bytes, size, error);
  free(bytes);
  return ok;
}

bool viewer_show(const char *waveform, const Survey *survey, const char *unit, uint64_t cycle,
                 const char *png, Error *error) {
  char *folder = need("gtkwave", "gtkwave", error) ? make_scratch_folder(error) : NULL;
  if (!folder) return false;
  char *scratch = absolute_path(folder);
  View view = {.waveform = absolute_path(waveform),
               .layout = xasprintf("%s/.layout.gtkw", scratch),
               .picture = xasprintf("%s/.picture.png", scratch),
               .script = pipe_script(error)};
  bool ok = view.script >= 0 &&
            layout_write(survey, unit, cycle, png, view.layout, &view.framing, error) &&
            (png ? save_picture(&view, folder, png, error) : open_window(&view, error));
  if (view.script >= 0) close(view.script);
  remove_scratch_folder(folder);
  free(view.waveform), free(view.layout), free(view.picture), free(scratch);
  return ok;
}
