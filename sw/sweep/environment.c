#include "sw/sweep/environment.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/digest.h"

static const char *const incidental[] = {
    "@(_|PWD|OLDPWD|SHLVL|PS[0-4]|PROMPT_COMMAND|HOSTNAME|MAIL|MOTD_SHOWN|TMPDIR|KRB5CCNAME)",
    "@(SSH_*|XDG_*|DBUS_*|GPG_*|SUDO_*|SYSTEMD_*|INVOCATION_ID|JOURNAL_STREAM|MANAGERPID)",
    "@(DISPLAY|WAYLAND_*|XAUTHORITY|SESSION_MANAGER|DESKTOP_*|GNOME_*|KDE_*|GIO_*|WINDOW?(ID))",
    "@(TERM|TERM_*|TERMCAP|COLORTERM|COLUMNS|LINES|LS_COLORS|TMUX*|STY|VTE_*|KITTY_*|KONSOLE_*)",
    "@(ALACRITTY_*|WEZTERM_*|ITERM_*|LC_TERMINAL*|VSCODE_*|GIT_ASKPASS|WT_*|WSL_INTEROP)",
    "@(MAKEFLAGS|MAKELEVEL|MAKEOVERRIDES|MFLAGS|MAKE_TERM*)",
    "@(SLURM*|SBATCH_*|SRUN_*|HEDDLE_CACHE_MB)"};

static bool counts(const char *name) {
  for (size_t i = 0; i < COUNT_OF(incidental); i++)
    if (fnmatch(incidental[i], name, FNM_EXTMATCH) == 0) return false;
  return !strchr(name, '\n');
}

char *environment_describe(void) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  for (char **entry = environ; *entry; entry++) {
    char *name = xstrndup(*entry, strcspn(*entry, "="));
    Digest digest = {0};
    digest_text(&digest, *entry);
    if (counts(name)) fprintf(stream, "%s=%016" PRIx64 "\n", name, digest.low);
    free(name);
  }
  fclose(stream);
  return text;
}

/* A digest covers its name, so a line cannot be found as the end of another. */
static char *first_missing(const char *from, const char *in) {
  for (const char *end; (end = strchr(from, '\n')); from = end + 1)
    if (!memmem(in, strlen(in), from, (size_t)(end - from)))
      return xstrndup(from, strcspn(from, "="));
  return NULL;
}

char *environment_difference(const char *a, const char *b) {
  char *name = first_missing(a, b);
  return name ? name : first_missing(b, a);
}
