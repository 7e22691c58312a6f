/* How a waveform travels from the code that samples it to the code that writes its file: as
 * records, each a ChangeHeader and then its bytes. Both ends are one build of Heddle. */
#pragma once

#include <stdint.h>

enum { WAVE_TICKS_PER_CYCLE = 10 };

typedef enum {
  CHANGE_DECLARATION, /* a ChangeDeclaration, then the scope and the name, each with its NUL */
  CHANGE_CYCLE,       /* a uint64_t */
  CHANGE_LAUNCH,      /* a uint64_t, then the kernel's name with its NUL */
  CHANGE_VALUE,       /* plus the variable's number: its bytes, least significant first */
} ChangeTag;

typedef struct {
  uint32_t tag, size;
} ChangeHeader;

/* Each process that samples declares every variable, in the order of their numbers. */
typedef struct {
  uint32_t number;
  uint32_t bits; /* 0 for text */
  uint32_t is_register;
} ChangeDeclaration;
