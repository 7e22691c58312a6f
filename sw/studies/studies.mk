# `make studies` runs each sw/studies/NAME.ini into build/studies/NAME, then rewrites the manual's
# tables from the results. `make study-NAME` does one. A fragment that makes other figures adds its
# target as a prerequisite of studies.
STUDIES := $(patsubst sw/studies/%.ini,%,$(wildcard sw/studies/*.ini))

# One study at a time, since each uses every core.
run_studies = for name in $(1); do echo "== $$name"; \
  $(HEDDLE) sweep sw/studies/$$name.ini -o $(BUILD)/studies/$$name $(SWEEP_FLAGS) || exit; done
rewrite_tables = $(TABLES) studies $(BUILD)/studies $(wildcard README.md docs/*.md)

.PHONY: studies study-tables
studies: all
	@$(call run_studies,$(STUDIES))
	@$(rewrite_tables)

study-%: sw/studies/%.ini all
	@$(call run_studies,$*)
	@$(rewrite_tables)

study-tables: all
	@$(rewrite_tables)
