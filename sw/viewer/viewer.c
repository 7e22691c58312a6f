#include "sw/viewer/viewer.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/process.h"
#include "sw/viewer/layout.h"

enum { PNG_LIMIT = 64 << 20 };

typedef struct {
  char *waveform, *layout, *picture; /* the last two are in a scratch folder */
  Framing framing;
} View;

static void set_time(Process *process, const char *name, uint64_t time) {
  char *text = xasprintf("%" PRIu64, time);
  process_setenv(process, name, text);
  free(text);
}

/* Values reach the script through the environment, so that none is read as Tcl. */
static void add_gtkwave(Process *process, const View *view) {
  set_time(process, "HEDDLE_FROM", view->framing.from);
  set_time(process, "HEDDLE_TO", view->framing.to);
  set_time(process, "HEDDLE_MARKER", view->framing.marker);
  char *script = install_path("share/heddle/waves/view.tcl");
  process_add(process, "gtkwave", "--rcvar", "splash_disable on", "--rcvar", "hide_sst on",
              "--rcvar", "hier_max_level 2", "-S", script, view->waveform, view->layout);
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
  add_gtkwave(&process, view);
  return process_check(&process, error);
}

static bool save_picture(const View *view, const char *scratch, const char *path, Error *error) {
  if (!need("xvfb-run", "xvfb xauth", error)) return false;
  Process process = {0};
  process_add(&process, "xvfb-run", "-a", "-s", "-screen 0 1920x1200x24");
  process_setenv(&process, "HEDDLE_PNG", view->picture);
  process_setenv(&process, "TMPDIR", scratch); /* xvfb-run does not tidy up after Ctrl-C */
  process_setenv(&process, "GDK_BACKEND", "x11");
  add_gtkwave(&process, view);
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
  View view = {.waveform = xasprintf("%s%s", *waveform == '-' ? "./" : "", waveform),
               .layout = xasprintf("%s/layout.gtkw", folder),
               .picture = xasprintf("%s/picture.png", folder),
               .framing = layout_framing(survey, cycle)};
  bool ok = layout_write(survey, unit, cycle, view.layout, error) &&
            (png ? save_picture(&view, folder, png, error) : open_window(&view, error));
  remove_scratch_folder(folder);
  free(view.waveform), free(view.layout), free(view.picture);
  return ok;
}
