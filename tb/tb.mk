# The testbenches, and the files that they build from at run time.
PACKAGES += verilator libiberty-dev zlib1g-dev
TEST_PACKAGES += gtkwave iverilog
VERILATOR_INCLUDE := /usr/share/verilator/include
CPPFLAGS += -isystem $(VERILATOR_INCLUDE)
LDLIBS += -liberty -lz
LIBRARY_SOURCES += $(filter-out tb/signoff/% tb/templates/% tb/systemc/%,$(wildcard tb/*/*.c tb/cosim/*/*.c))

# What every clock of a port goes through is optimised together, as the timing model is.
CLOCK_SOURCES := $(addprefix tb/cosim/,adapter.c lockstep/unit.c port/monitor.c port/warp_monitor.c \
                                       replay/recorder.c replay/trace.c)
LIBRARY_SOURCES := $(filter-out $(CLOCK_SOURCES),$(LIBRARY_SOURCES))
$(LIBRARY): $(OBJ)/tb/clock.o
$(call objects,$(CLOCK_SOURCES)) $(OBJ)/tb/clock.o: CFLAGS += -flto
$(OBJ)/tb/clock.o: $(call objects,$(CLOCK_SOURCES))
	@$(CC) $(CFLAGS) -flto-partition=one -r -flinker-output=nolto-rel $^ -o $@

VARIANT_SOURCES := $(addprefix tb/cosim/verilator/,variant.c run.c links.c tool.c anatomy.c)
$(OBJ)/tb/cosim/verilator/variant.o: $(VARIANT_SOURCES)
$(OBJ)/tb/cosim/verilator/variant.o tidy/tb/cosim/verilator/variant.c: \
    CPPFLAGS += -DVARIANT_SOURCES='"$(shell cat $(VARIANT_SOURCES) | cksum)"'

# The FST library comes as source with Debian's Verilator.
$(LIBRARY): $(addprefix $(OBJ)/fst/,fstapi.o fastlz.o lz4.o)
$(OBJ)/fst/fstapi.o: tb/cosim/wave/fst.h
$(OBJ)/fst/%.o: | packages
	@mkdir -p $(@D)
	@$(CC) -O2 -w -fPIC -D_GNU_SOURCE -DFST_CONFIG_INCLUDE='"fst_config.h"' \
	  -Dtmpfile=fst_scratch_file \
	  -c $(VERILATOR_INCLUDE)/gtkwave/$*.c -o $@

# A user's C reference is compiled against the built-in ones.
REFERENCE_HEADERS := $(wildcard csim/sched/*.h csim/sched/*.def) base/bits.h
$(LIB)/libreference.a: $(call objects,$(wildcard csim/sched/*.c) base/alloc.c)
	@mkdir -p $(@D) && rm -f $@ && $(AR) rcsD $@ $^

PRODUCTS += $(LIB)/libreference.a $(addprefix $(SHARE)/,$(REFERENCE_HEADERS) \
  $(addprefix tb/cosim/verilator/,prelude.h readmem.h shim.h shim_covers.h shim_state.h shim.cpp) \
  tb/cosim/yosys/read.tcl $(wildcard tb/templates/* tb/checkers/*))

.PHONY: lint-tb
lint: $(call lint_if,tb/%.v tb/%.vh,lint-tb)
lint-tb: $(PORT_HEADERS) | packages
	@$(LINT_VERILOG) -Wno-DECLFILENAME tb/templates/warp.v
	@$(LINT_VERILOG) -Wno-DECLFILENAME tb/templates/block.v
