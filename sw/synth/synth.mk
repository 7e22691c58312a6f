# heddle synth, and the scripts that it gives to the tools.
TEST_PACKAGES += opensta
PACKAGES += qflow-tech-osu018 nextpnr-ice40 fpga-icestorm
PRODUCTS += $(addprefix $(SHARE)/,$(wildcard constraints/*))

$(HEDDLE): $(call objects,$(wildcard sw/synth/*.c sw/synth/*/*.c))

# Netlists and their figures are cached under the sources that can shape them.
FLOW_SOURCES := $(wildcard $(addprefix sw/synth/,census.c elaborate.c figures.c flow.c result.c cells/* layout/*) \
                           tb/cosim/yosys/*.c)
$(OBJ)/sw/synth/flow.o: $(FLOW_SOURCES)
$(OBJ)/sw/synth/flow.o tidy/sw/synth/flow.c: CPPFLAGS += -DFLOW_SOURCES='"$(shell cat $(FLOW_SOURCES) | cksum)"'
