# `make planted` puts every planted bug through heddle verify with five seeds, and through sign-off.
# BUGS=PATTERN narrows them. `make test` tries two, with one seed.
TEST_PACKAGES += patch
BUGS ?= *

.PHONY: planted
planted: $(BUILD)/tests/planted/planted_test all
	@XDG_CACHE_HOME="$(TEST_CACHE)" $< '$(BUGS)'
