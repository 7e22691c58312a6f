/* Values for the parameters of users' schedulers: --set rtl.NAME=VALUE. A plain value. */
#pragma once
#include <stdint.h>

#include "base/error.h"

enum { RTL_MAX_SETTINGS = 32, RTL_NAME_BYTES = 60 };

typedef struct {
  char name[RTL_NAME_BYTES];
  int32_t value;
} RtlSetting;

typedef struct {
  unsigned count;
  RtlSetting list[RTL_MAX_SETTINGS];
} RtlSettings;

/* The NAME of a key "rtl.NAME", or NULL for any other key. */
const char *rtl_setting_name(const char *key);

/* Replaces any value that the name has, in whatever letter case. The value is a Verilog integer, in
 * decimal or after 0x. */
bool rtl_settings_set(RtlSettings *settings, const char *name, const char *value, Error *error);
