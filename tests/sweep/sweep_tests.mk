# tests/sweep/with-slurm.sh starts a cluster of its own.
TEST_PACKAGES += slurmctld slurmd slurm-client munge iproute2

$(addprefix $(BUILD)/tests/sweep/,verdict_test price_test interval_test search_test): $(call objects,\
  $(addprefix sw/sweep/,figure.c results.c standings.c standings_text.c price.c))
$(BUILD)/tests/sweep/workload_sizes_test: $(call objects,$(wildcard sw/cc/*.c) sw/synth/target.c \
  $(addprefix sw/sweep/,study.c plan.c combination.c setting.c keys.c sizes.c space.c workload_sets.c))
