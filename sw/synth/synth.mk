# heddle synth, and the scripts that it gives to the tools.
TEST_PACKAGES += opensta
PACKAGES += qflow-tech-osu018 nextpnr-ice40 fpga-icestorm
PRODUCTS += $(addprefix $(SHARE)/,$(wildcard constraints/*))

$(HEDDLE): $(call objects,$(wildcard sw/synth/*.c sw/synth/*/*.c))
