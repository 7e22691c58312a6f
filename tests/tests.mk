# Each tests/AREA/NAME_test.c is a cmocka suite. `make test-NAME` or `make test-AREA` runs a part.
# The other C files of tests/ are linked into whichever suites use them.
TEST_PACKAGES += libcmocka-dev
SUITE_SOURCES := $(wildcard tests/*/*_test.c)
TEST_LIBRARY := $(OBJ)/libtests.a
TEST_HELPERS := $(filter-out $(SUITE_SOURCES) %_fuzz.c %_main.c,$(wildcard tests/*/*.c))

.PHONY: test test-packages
test-packages: | packages
	@tools/need-packages.sh $(sort $(TEST_PACKAGES))

$(call objects,$(SUITE_SOURCES) $(TEST_HELPERS)): | test-packages

$(TEST_LIBRARY): $(call objects,$(TEST_HELPERS))
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/tests/%: $(OBJ)/tests/%.o $(TEST_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $(filter %.o,$^) $(TEST_LIBRARY) $(LIBRARY) $(LDLIBS) -lcmocka -o $@

# Suites run from the root of the checkout, with a cache of their own. Several run at once, so each
# one's output is shown when it ends.
TEST_CACHE ?= $(CURDIR)/$(BUILD)/cache
run-suite/%: $(BUILD)/tests/%_test all
	@XDG_CACHE_HOME="$(TEST_CACHE)" $< >$<.log 2>&1 </dev/null; status=$$?; \
	  echo "== $*" && cat $<.log && exit $$status

# The longest suite starts first, so that it does not end alone.
test: run-suite/workloads/policies

define suite_targets
test test-$(patsubst %/,%,$(dir $(1))) test-$(notdir $(1)): run-suite/$(1)
endef
$(foreach suite,$(SUITE_SOURCES:tests/%_test.c=%),$(eval $(call suite_targets,$(suite))))
