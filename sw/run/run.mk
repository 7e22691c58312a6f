# heddle run's side of a run, and the options and journal that it shares with sw/session.
LIBRARY_SOURCES += $(wildcard sw/run/*.c)

# Lowered code is cached under the sources that can shape it.
LOWERING_SOURCES := $(wildcard $(addprefix csim/,lower/* ptx/* config/* occupancy.* sm/cost.* exec/*.[ch]) \
                               sw/passes/compiler.c sw/run/lowered.c)
$(OBJ)/sw/run/lowered.o: $(LOWERING_SOURCES)
$(OBJ)/sw/run/lowered.o tidy/sw/run/lowered.c: \
    CPPFLAGS += -DLOWERING_SOURCES='"$(shell cat $(LOWERING_SOURCES) | cksum)"'
