# heddle sweep.
PRODUCTS += $(SHARE)/sweep/task.sh

$(HEDDLE): $(call objects,$(wildcard sw/sweep/*.c))
