/* What one `name = value` of a study asks for. */
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/suggest.h"
#include "sw/sweep/study.h"
#include "tb/cosim/verilator/file_list.h"

/* NO_PORT if the file is too broken to tell; its runs will say why. */
static int read_port(const char *path) {
  GpuConfig config = config_default();
  PortParams params[PORT_KINDS] = {port_params(&config, PORT_WARP),
                                   port_params(&config, PORT_BLOCK)};
  Design design;
  Error ignored = {0};
  design_from_file(&design, path, params, &ignored);
  int port = design.top ? (int)design.port.params.kind : NO_PORT;
  design_free(&design);
  error_clear(&ignored);
  return port;
}

/* Many variants may name one file, and reading it takes Verilator. */
static int port_of_file(const Study *study, const char *file) {
  for (const Axis *axis = study->axes; axis < study->axes + arrlen(study->axes); axis++)
    for (const StudyChoice *each = axis->choices; each < axis->choices + arrlen(axis->choices);
         each++)
      for (size_t i = 0; i < arrlenu(each->settings); i++)
        if (each->settings[i].is_verilog && !strcmp(each->settings[i].value, file))
          return each->settings[i].port;
  char *path = *file == '/' ? xstrdup(file) : xasprintf("%s/%s", study->folder, file);
  int port = read_port(path);
  free(path);
  return port;
}

static bool find_port(StudySetting *setting, const Study *study, const char *value, Error *error) {
  const char *option = setting->option;
  int named = !strcmp(option, "warp-sched")    ? PORT_WARP
              : !strcmp(option, "block-sched") ? PORT_BLOCK
                                               : NO_PORT;
  bool is_file =
      value && (has_suffix(value, ".v") || has_suffix(value, ".sv") || is_file_list(value));
  setting->is_verilog = named == NO_PORT ? value && !strcmp(option, "rtl") : is_file;
  int found = setting->is_verilog ? port_of_file(study, value) : NO_PORT;
  setting->port = named == NO_PORT ? found : named;
  return found == NO_PORT || found == setting->port ||
         fail(error, "%s is a %s, so it cannot be the value of %s", value, port_infos[found].title,
              option);
}

/* Each way to set a GPU key comes to the key, so that any of them overrides another. */
static bool find_its_key(StudySetting *setting, const char **value, Error *error) {
  if (strchr(setting->option, '.')) setting->key = setting->option;
  if (!strcmp(setting->option, "coherence")) setting->key = study_find_key("l1.coherence", error);
  const char *equals = strchr(*value, '=');
  if (strcmp(setting->option, "set") != 0 || !equals) return true;
  char *name = xstrndup(*value, (size_t)(equals - *value));
  setting->key = study_find_key(name, error);
  *value = equals + 1;
  free(name);
  return setting->key;
}

bool choice_add(StudyChoice *choice, const Study *study, const char *name, const char *value,
                Error *error) {
  StudySetting setting = {.option = study_find_option(name, error)};
  if (!setting.option || !find_its_key(&setting, &value, error)) return false;
  if (names_match(value, "default") ||
      (!strcmp(setting.option, "rtl") && names_match(value, "none")))
    value = NULL;
  if (value && is_switch(setting.option)) {
    static const char *const answers[] = {"no", "yes", "off", "on", "0", "1", "false", "true"};
    int answer = find_name("value", value, answers, COUNT_OF(answers), error);
    if (answer < 0) return false;
    value = answer % 2 ? "" : NULL;
  }
  if (!find_port(&setting, study, value, error)) return false;
  setting.value = value ? xstrdup(value) : NULL;
  arrput(choice->settings, setting);
  return true;
}

bool choice_add_all(StudyChoice *choice, const Study *study, const char *text, Error *error) {
  char **words = NULL;
  bool ok = words_split(text, WORDS_OF_LISTS, &words, error);
  for (size_t i = 0; ok && i < arrlenu(words); i++) {
    char *value = words[i];
    const char *name = strsep(&value, "=");
    ok = value ? choice_add(choice, study, name, value, error)
               : fail(error, "%s: expected OPTION=VALUE, not '%s'", choice->name, name);
  }
  strings_free(words);
  return ok;
}
