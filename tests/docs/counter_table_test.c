/* The manual's table of counters says what counters.def does. */
#include <stdio.h>
#include <string.h>

#include "tests/support/test.h"

static const char table[] =
    "| Counter | Counts |\n"
    "|---|---|\n"
#define COUNTER(name, help) "| `" #name "` | " help " |\n"
#include "csim/counters/counters.def"
    "\n";

static void the_table_has_every_counter_and_no_other(void **state) {
  (void)state;
  if (!strstr(shell("cat \"$ROOT/docs/formats.md\"").out, table)) {
    fputs(table, stderr);
    fail_msg("docs/formats.md needs the table above");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_table_has_every_counter_and_no_other)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
