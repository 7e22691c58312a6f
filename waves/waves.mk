# `heddle wave`, and the layouts and filters that it gives GTKWave.
PRODUCTS += $(addprefix $(SHARE)/,$(filter-out %.mk,$(wildcard waves/*)))
TEST_PACKAGES += gtkwave xauth xvfb
$(HEDDLE): $(call objects,$(wildcard sw/viewer/*.c))
