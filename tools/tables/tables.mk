# The tool that makes the manual's tables; see tables.h. A target that depends on `all` may use
# $(TABLES), as in `$(TABLES) fill PAGE NAME <text`.
TABLES := PATH="$(CURDIR)/$(BUILD)/bin:$$PATH" $(BUILD)/tools/tables

all: $(BUILD)/tools/tables
$(BUILD)/tools/tables: $(call objects,$(wildcard tools/tables/*.c) \
                         $(addprefix sw/sweep/,figure.c results.c standings.c workload_sets.c) \
                         $(addprefix sw/synth/,row_text.c layout/routed.c)) $(LIBRARY)
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $(filter %.o,$^) $(LIBRARY) $(LDLIBS) -o $@
