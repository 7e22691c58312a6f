/* The manual: the commands that it shows work, and its links lead somewhere. */
#include "tests/support/test.h"

/* Runs the page's `sh` blocks as one script, in a folder of its own. A line that ends in
 * "# exits with N" must do so, and any other must succeed. The README's `make` lines are CI's own
 * job, and are left out. A sign-off has every step, at a tenth of the usual effort. */
static void run_page(void **state) {
  const char *page = *state;
  Outcome outcome = shell(
      "cd \"$(mktemp -d -p .)\" && sed -n '/^```sh$/,/^```$/p' \"$ROOT/%s\" |\n"
      "sed -e '/^```/d; /^\\(sudo \\)*make /d; /^export PATH/d' \\\n"
      "  -e 's/^heddle signoff/& --effort 1/' \\\n"
      "  -e 's/\\(.*\\)# exits with \\([0-9]*\\)$/s=0; \\1 || s=$?; test $s = \\2/' >script &&\n"
      "grep -q heddle script && sh -ex script",
      page);
  assert_status(outcome, 0);
}

static void every_link_leads_to_a_file(void **state) {
  (void)state;
  Outcome outcome = shell(
      "cd \"$ROOT\" && for page in README.md docs/*.md; do\n"
      "  grep -o '\\]([^):#]*[)#]' $page | sed 's/^](//; s/.$//' | while read -r link; do\n"
      "    test -e \"$(dirname $page)/$link\" || echo \"$page: $link\"\n"
      "  done\n"
      "  grep -q \"]($page)\" README.md || test $page = README.md || echo \"README.md lacks "
      "$page\"\n"
      "done");
  assert_string_equal(outcome.out, "");
}

#define PAGE(path) {.name = path, .test_func = run_page, .initial_state = path}

int main(void) {
  const struct CMUnitTest tests[] = {
      PAGE("README.md"),
      PAGE("docs/tutorial.md"),
      cmocka_unit_test(every_link_leads_to_a_file),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
