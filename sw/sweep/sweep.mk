# heddle sweep.
PACKAGES += libcsv-dev
PRODUCTS += $(SHARE)/sweep/task.sh

$(HEDDLE): $(call objects,$(wildcard sw/sweep/*.c))
LDLIBS += -lcsv
