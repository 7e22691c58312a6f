/* The writer of a run's waveform: a process of its own, which the program's processes feed through
 * wave_join(). However they end, and even if its parent is killed, it leaves a whole file. */
#pragma once

#include "base/error.h"

typedef struct WaveWriter WaveWriter;

WaveWriter *wave_writer_start(const char *path, Error *error);

/* The name for wave_join(). It lasts as long as the writer. */
const char *wave_writer_feed(const WaveWriter *writer);

/* Waits for the file, and frees the writer. Says on stderr if the waveform has no cycle. If
 * nothing ever joined it, there is no file, and an earlier one stays. */
bool wave_writer_finish(WaveWriter *writer, Error *error);
