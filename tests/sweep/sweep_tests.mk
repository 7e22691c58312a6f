# tests/sweep/with-slurm.sh starts a cluster of its own.
TEST_PACKAGES += slurmctld slurmd slurm-client munge iproute2

$(BUILD)/tests/sweep/sweep_test: $(call objects,sw/sweep/table.c)
$(BUILD)/tests/sweep/verdict_test: $(call objects,sw/sweep/table.c sw/sweep/results.c)
$(BUILD)/tests/sweep/price_test: $(call objects,$(addprefix sw/sweep/,table.c results.c price.c))
