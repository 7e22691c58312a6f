# Heddle's build. Each folder adds its own part in a fragment (*.mk); all output goes to build/,
# which is laid out like an install. docs/contributing.md lists the targets and the variables.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc) --output-sync=line
endif

VERSION := 0.2.0
BUILD := build
OBJ := $(BUILD)/obj
SHARE := $(BUILD)/share/heddle
LIB := $(BUILD)/lib/heddle
HEDDLE := $(BUILD)/bin/heddle
LIBRARY := $(OBJ)/libheddle.a

ifeq ($(origin CC),default)
CC := gcc
endif
CPPFLAGS += -I. -I$(OBJ) -D_GNU_SOURCE -DHEDDLE_VERSION='"$(VERSION)"'
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Werror
OPTIMIZE ?= -O2 -g1
CFLAGS += -std=c11 $(OPTIMIZE) $(WARNINGS) -fPIC -fno-semantic-interposition -ffp-contract=off
ifeq ($(shell uname -m),x86_64)
CFLAGS += -mpopcnt
endif
LDFLAGS += -Wl,--as-needed
LDLIBS += -lcsv -linih -ljansson -lxxhash -lyajl -lm -pthread

# What the fragments add to.
PACKAGES := gcc g++ libc6-dev libcsv-dev libinih-dev libjansson-dev libstb-dev libxxhash-dev libyajl-dev
TEST_PACKAGES :=
PRODUCTS :=
LIBRARY_SOURCES := $(wildcard base/*.c csim/*.c csim/*/*.c csim/*/*/*.c \
                              sw/passes/*.c sw/passes/*/*.c)

objects = $(patsubst %.c,$(OBJ)/%.o,$(1))

include tools/lint.mk $(sort $(filter-out tools/lint.mk $(BUILD)/%,$(wildcard */*.mk */*/*.mk */*/*/*.mk)))

.PHONY: all run clean packages
all: $(PRODUCTS)

run: all
	$(HEDDLE) run matmul

clean:
	rm -rf $(BUILD)

packages:
	@tools/need-packages.sh $(sort $(PACKAGES))

$(PRODUCTS): | packages

$(OBJ)/%.o: %.c | packages
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	@rm -f $@
	@$(AR) rcsT $@ $^

# A file of the checkout that the tool reads at run time: $(SHARE)/rtl/x.v is a copy of rtl/x.v,
# and $(SHARE)/gpus/x.ini of sw/gpus/x.ini.
$(SHARE)/%: %
	@mkdir -p $(@D) && cp $< $@
$(SHARE)/%: sw/%
	@mkdir -p $(@D) && cp $< $@

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
