#pragma once

/* The text as one word of a POSIX shell's command, quoted only if it must be. The caller
 * frees it. */
char *shell_word(const char *text);
