/* GTKWave's translate filter for masks. */
#pragma once
#include <stdio.h>

/* Answers each line of binary digits at once with a line of its members, such as "0 4-7", or "-".
 */
void members_translate(FILE *in, FILE *out);
