# `make lint` and `make format`, on every source or on FILES. A fragment adds a check of its own
# (Verilator's, say) as a prerequisite of lint, and what a file needs to parse to CPPFLAGS.
FILES ?= $(shell find base csim sw tb tests tools -type f -not -path "tests/stored/v*" | sort)
FORMATTED = $(filter %.c %.h %.cc %.cpp %.hpp %.cu %.cuh,$(FILES))

# $(call lint_if,PATTERNS,TARGET): the target, unless FILES is given and matches no pattern.
lint_if = $(if $(filter file,$(origin FILES))$(filter $(1),$(FILES)),$(2))

.PHONY: lint lint-format lint-packages format
lint: lint-format $(addprefix tidy/,$(filter %.c,$(FILES)))

lint-packages: | packages
	@tools/need-packages.sh clang-format-19 clang-tidy-19 libcmocka-dev

lint-format: | lint-packages
	@clang-format-19 --dry-run --Werror $(FORMATTED) </dev/null

tidy/%.c: %.c | lint-packages
	@clang-tidy-19 --quiet $< -- $(CPPFLAGS) -std=c11 -fno-caret-diagnostics

format: | lint-packages
	@clang-format-19 -i $(FORMATTED)
