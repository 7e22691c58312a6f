#include "tb/cosim/plugin/plugin.h"

#include <stdio.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/paths.h"
#include "tb/cosim/plugin/answers.h"

#define OBJECT "plugin.so"

typedef struct {
  const PluginRecipe *recipe;
  char *source; /* absolute */
} Plugin;

static Process start_compiler(const Plugin *plugin) {
  Process compiler = {0};
  process_add_all(&compiler, plugin->recipe->compiler);
  process_add(&compiler, "-O2", "-fPIC", plugin->source);
  return compiler;
}

static bool compile(void *context, const char *folder, Error *error) {
  const Plugin *plugin = context;
  if (plugin->recipe->is_slow)
    fprintf(stderr, "heddle: compiling the %s %s\n", plugin->recipe->kind, plugin->source);
  Process compiler = start_compiler(plugin);
  process_add_all(&compiler, plugin->recipe->linking);
  process_add(&compiler, "-shared", "-o");
  process_addf(&compiler, "%s/" OBJECT, folder);
  return process_check(&compiler, error);
}

/* The preprocessed text stands for all that the file includes, wherever that is found now, and its
 * macros for the compiler's version. If it has errors, compiling will report them. */
static bool digest_plugin(void *context, Digest *key, Error *error) {
  const Plugin *plugin = context;
  const char *library = plugin->recipe->library;
  Process compiler = start_compiler(plugin);
  process_add(&compiler, "-E", "-P", "-dD");
  char *text = NULL;
  bool ok = digest_file(key, plugin->source, error) &&
            (!library || digest_file(key, library, error)) &&
            answer_of_tool(&compiler, &text, error) >= 0;
  if (ok) digest_text(key, text);
  process_free(&compiler);
  free(text);
  return ok;
}

char *plugin_build(const PluginRecipe *recipe, const char *source, Error *error) {
  Plugin plugin = {recipe, absolute_path(source)};
  char *folder = cache_get_checked(recipe->kind, digest_plugin, compile, &plugin, error);
  free(plugin.source);
  char *object = folder ? xasprintf("%s/" OBJECT, folder) : NULL;
  free(folder);
  return object;
}
