/* Splitting text into words: at blanks, with a shell's quotes and backslashes and none
 * of its expansions. An apostrophe inside a word, as in Bob's.txt, is a letter. */
#pragma once

#include "base/error.h"

typedef enum {
  WORDS_PLAIN,
  WORDS_OF_COMMAND, /* refuses a shell's redirections and pipes, which would become arguments */
  WORDS_OF_LISTS,   /* a comma at a word's end parts it from the next */
  WORDS_OF_VALUES,  /* any comma does; refuses one that may group the digits of a number */
} WordRules;

/* Adds to an stb_ds array, which the caller frees with strings_free even after an error. */
bool words_split(const char *text, WordRules rules, char ***words, Error *error);

/* Lengthens an owned text. The separator is left out if the text is empty. */
void words_append(char **text, const char *separator, const char *word);
