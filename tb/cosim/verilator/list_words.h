/* The words of a simulator's list of files: without comments and quotes, and with the environment's
 * variables in place of $NAME, ${NAME} and $(NAME). A backslash before a space keeps the space, at
 * the end of a line it is dropped, and elsewhere it is a slash, as Windows means it. */
#pragma once

#include "base/error.h"

typedef struct {
  char *text;
  unsigned line;
} ListWord;

/* Appends to `words`, an stb_ds array, even when it fails. */
bool list_words_read(ListWord **words, const char *path, Error *error);
void list_words_free(ListWord *words);
