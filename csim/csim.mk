# The files of the timing model call one another in every cycle, so they are optimised together, into
# one object.
TIMING_SOURCES := $(wildcard csim/sm/*.c csim/mem/*.c) csim/exec/step.c \
                  $(addprefix csim/gpu/,dispatch.c notes.c timed.c watchdog.c windows.c)
LIBRARY_SOURCES := $(filter-out $(TIMING_SOURCES),$(LIBRARY_SOURCES))

$(LIBRARY): $(OBJ)/csim/timing.o
$(call objects,$(TIMING_SOURCES)) $(OBJ)/csim/timing.o: CFLAGS += -O3 -flto
$(OBJ)/csim/timing.o: $(call objects,$(TIMING_SOURCES))
	@$(CC) $(CFLAGS) -flto-partition=one -r -flinker-output=nolto-rel $^ -o $@
