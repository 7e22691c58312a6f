/* Turns a layout of waves/ into a GTKWave save file for one unit of one waveform. */
#pragma once
#include "sw/viewer/survey.h"

bool layout_write(const Survey *survey, const char *unit, const char *path, Error *error);
