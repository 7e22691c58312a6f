#include "csim/config/rtl_settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"

const char *rtl_setting_name(const char *key) {
  static const char section[] = "rtl.";
  return strncasecmp(key, section, strlen(section)) ? NULL : key + strlen(section);
}

static bool is_name(const char *name) {
  for (const char *c = name; *c; c++)
    if (!isalnum((unsigned char)*c) && !strchr("_-", *c)) return false;
  return *name && strlen(name) < RTL_NAME_BYTES;
}

static bool parse_integer(const char *text, int32_t *value) {
  char *end;
  long long number = strtoll(text, &end, strcasestr(text, "0x") ? 16 : 10);
  *value = (int32_t)number;
  return end != text && !*end && number == *value;
}

bool rtl_settings_set(RtlSettings *settings, const char *name, const char *value, Error *error) {
  RtlSetting setting = {0};
  if (!is_name(name))
    return fail(error, "'rtl.%s' must name a parameter, in under %d letters, digits and '_'", name,
                RTL_NAME_BYTES);
  if (!parse_integer(value, &setting.value))
    return fail(error, "rtl.%s must be a whole number from %d to %d, not '%s'", name, INT32_MIN,
                INT32_MAX, value);
  memcpy(setting.name, name, strlen(name));
  unsigned place = 0;
  while (place < settings->count && !names_match(settings->list[place].name, name)) place++;
  if (place == RTL_MAX_SETTINGS)
    return fail(error, "at most %d rtl parameters can be set", RTL_MAX_SETTINGS);
  settings->list[place] = setting;
  settings->count += place == settings->count;
  return true;
}
