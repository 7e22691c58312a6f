#include "base/cores.h"

#include <limits.h>
#include <sched.h>

#include "tests/support/test.h"

static unsigned cores_of(const char *listing) {
  return cgroup_cores(scratch_write("cgroup", listing), scratch_path("groups"));
}

static void the_least_quota_on_the_way_up_counts(void **state) {
  (void)state;
  assert_status(shell("mkdir -p groups/job/step groups/free groups/small && cd groups && "
                      "echo 'max 100000' | tee job/step/cpu.max >free/cpu.max && "
                      "echo '350000 100000' >job/cpu.max && echo '5000 100000' >small/cpu.max"),
                0);
  assert_int_equal(cores_of("0::/job/step\n"), 3);
  assert_int_equal(cores_of("0::/small\n"), 1);
  assert_int_equal(cores_of("0::/free\n"), UINT_MAX);
  assert_int_equal(cores_of("nonsense\n"), UINT_MAX);
}

static void a_container_sees_its_version_1_group_at_the_mount(void **state) {
  (void)state;
  assert_status(shell("mkdir -p groups/cpu && cd groups/cpu && echo 100000 >cpu.cfs_quota_us && "
                      "echo 50000 >cpu.cfs_period_us"),
                0);
  assert_int_equal(cores_of("5:cpuset:/\n4:cpuacct,cpu:/docker/1f\n"), 2);
  assert_int_equal(cores_of("5:cpuset:/\n"), UINT_MAX);
  scratch_write("groups/cpu/cpu.cfs_quota_us", "-1\n");
  assert_int_equal(cores_of("4:cpu:/\n"), UINT_MAX);
}

static void affinity_limits_the_cores(void **state) {
  (void)state;
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET((size_t)sched_getcpu(), &one);
  assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
  assert_int_equal(usable_cores(), 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_least_quota_on_the_way_up_counts),
      cmocka_unit_test(a_container_sees_its_version_1_group_at_the_mount),
      cmocka_unit_test(affinity_limits_the_cores)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
