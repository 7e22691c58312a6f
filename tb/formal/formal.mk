# The proofs of `heddle signoff`, and the Verilog that they add to a design.
PACKAGES += libcadical-dev
LDLIBS += -lcadical -lstdc++ -lm
LIBRARY_SOURCES += $(wildcard tb/formal/*/*.c)
PRODUCTS += $(addprefix $(SHARE)/,$(wildcard tb/formal/harness/* tb/formal/lemmas/*))

PROVE := $(BUILD)/tools/prove
$(PROVE): $(OBJ)/tools/prove.o $(LIBRARY)
	@mkdir -p $(@D) && $(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@
