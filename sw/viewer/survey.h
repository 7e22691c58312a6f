/* What a waveform of Heddle's holds, and where in it to look first. */
#pragma once
#include <stdint.h>

#include "base/error.h"

typedef struct {
  char *name;  /* with its scopes, such as "heddle.sm3.port.issue_o" */
  char *range; /* such as "[47:0]", or "" */
  uint32_t handle;
  bool is_register;
} WaveTrace;

typedef struct {
  WaveTrace *traces; /* stb_ds array */
  char **units;      /* stb_ds array: "sm0", "sm1", "dispatcher" */
  bool has_mismatch;
  uint64_t mismatch_tick;
  uint64_t first_cycle, last_cycle;
  void *reader;
} Survey;

bool survey_open(Survey *survey, const char *path, Error *error);
void survey_close(Survey *survey);

/* The unit that failed, or else the first SM. */
const char *survey_suspect(const Survey *survey);

/* The tick of the mismatch; failing that, of the unit's first issue or block. */
uint64_t survey_first_event(const Survey *survey, const char *unit);

/* The tick from which a failure's diagnosis has something to show, or UINT64_MAX if it has none. */
uint64_t survey_scene(const Survey *survey, const char *unit);
