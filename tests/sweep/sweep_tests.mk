# tests/sweep/with-slurm.sh starts a cluster of its own.
TEST_PACKAGES += slurmctld slurmd slurm-client munge iproute2

$(BUILD)/tests/sweep/sweep_test: $(call objects,sw/sweep/table.c)
$(addprefix $(BUILD)/tests/sweep/,verdict_test price_test interval_test search_test): $(call objects,\
  $(addprefix sw/sweep/,table.c words.c figure.c results.c standings.c standings_text.c price.c))
