$(patsubst %.c,$(BUILD)/%,$(wildcard tests/synth/*_test.c)): \
    $(call objects,$(wildcard sw/synth/*/*.c) sw/synth/result.c sw/synth/scaling.c tools/routes/opensta.c)
