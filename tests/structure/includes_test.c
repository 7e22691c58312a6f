/* The source's shape: includes point down the floors, and never round in a circle. A header and
 * the source of the same name count as one part. */
#include <string.h>

#include "base/file.h"
#include "tests/support/test.h"

static const char *const floors[] = {"base/", "csim/", "tb/", "sw/", "tools/", "tests/"};

typedef enum { UNSEEN, ON_PATH, CLEARED } Mark;

typedef struct {
  char *key;   /* a path without its suffix */
  char **uses; /* stb_ds array of keys */
  Mark mark;
} Part;

static size_t floor_of(const char *path) {
  size_t floor = 0;
  while (floor < COUNT_OF(floors) && !has_prefix(path, floors[floor])) floor++;
  return floor;
}

static Part *part_named(Part **parts, const char *key) {
  if (shgeti(*parts, key) < 0) shputs(*parts, (Part){.key = xstrdup(key)});
  return shgetp(*parts, key);
}

/* A table has no code, so it is a part of its own whatever shares its name. */
static char *key_of(const char *path) {
  return has_suffix(path, ".def") ? xstrdup(path)
                                  : xstrndup(path, (size_t)(strrchr(path, '.') - path));
}

/* From the folders of a tree. Returns an include that points up, or NULL. */
static const char *read_includes(const char *tree, Part **parts) {
  Outcome found = shell(
      "cd \"%s\" && grep -rE --include='*.[ch]' --include='*.[ch]pp' --include='*.def' "
      "'^#include \"[a-z]+/' base csim tb sw tools",
      tree);
  assert_status(found, 0);
  const char *upward = NULL;
  char *rest = xstrdup(found.out);
  for (char *line; (line = strsep(&rest, "\n")) && *line;) {
    char *from = strsep(&line, ":"), *to = strchr(line, '"') + 1;
    *strchr(to, '"') = '\0';
    if (floor_of(to) < COUNT_OF(floors) && floor_of(to) > floor_of(from))
      upward = xasprintf("%s includes %s", from, to);
    char *user = key_of(from), *used = key_of(to);
    Part *part = part_named(parts, user);
    if (strcmp(user, used) != 0) arrput(part->uses, used);
  }
  return upward;
}

/* A path that ends by closing a circle, or NULL. */
static const char *circle_from(Part **parts, const char *key) {
  Part *part = part_named(parts, key);
  if (part->mark != UNSEEN) return part->mark == ON_PATH ? key : NULL;
  part->mark = ON_PATH;
  char **uses = part->uses;
  for (size_t i = 0; i < arrlenu(uses); i++) {
    const char *rest = circle_from(parts, uses[i]);
    if (rest) return xasprintf("%s -> %s", key, rest);
  }
  part_named(parts, key)->mark = CLEARED;
  return NULL;
}

static const char *find_circle(Part **parts) {
  const char *circle = NULL;
  for (size_t i = 0; !circle && i < shlenu(*parts); i++)
    circle = circle_from(parts, (*parts)[i].key);
  return circle;
}

static void includes_point_down_and_make_no_circle(void **state) {
  (void)state;
  Part *parts = NULL;
  const char *upward = read_includes("$ROOT", &parts), *circle = find_circle(&parts);
  assert_true(shlenu(parts) > 100);
  if (upward) fail_msg("%s, which is on a higher floor", upward);
  if (circle) fail_msg("a circle of includes: %s", circle);
}

static void planted_faults_are_found(void **state) {
  (void)state;
  assert_status(
      shell("mkdir base csim tb sw tools && echo '#include \"csim/b.h\"' >csim/a.c && "
            "echo '#include \"csim/a.h\"' >csim/b.h && echo '#include \"sw/c.h\"' >tb/d.c"),
      0);
  Part *parts = NULL;
  assert_string_equal(read_includes(".", &parts), "tb/d.c includes sw/c.h");
  assert_contains(find_circle(&parts), "csim/a -> csim/b");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(includes_point_down_and_make_no_circle),
                                     cmocka_unit_test(planted_faults_are_found)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
