# `make routes` places and routes schedulers with qflow, fits the wire model to them, and rewrites
# routed.def and its table. It takes about five minutes; remove build/routes to route them again.
ROUTES := $(BUILD)/tools/routes

# POLICY-SIZE: so many warps, or for a dispatcher so many SMs. The last list is left out of the fit.
FITTED_ROUTES := lrr-2 gty-4 gto-8 baws-12 rr-4
HELD_OUT_ROUTES := swl-6 dyncta-8

route_size = $(lastword $(subst -, ,$(1)))
route_policy = $(patsubst %-$(call route_size,$(1)),%,$(1))
route_options = $(if $(filter rr dyncta,$(call route_policy,$(1))), \
  --block-sched $(call route_policy,$(1)) --set gpu.sms=$(call route_size,$(1)), \
  --warp-sched $(call route_policy,$(1)) --set sm.warps=$(call route_size,$(1)) \
  --set sm.blocks=$$(($(call route_size,$(1)) / 6 + 1)))

all: $(ROUTES)
$(ROUTES): $(call objects,$(wildcard tools/routes/*.c sw/synth/cells/*.c sw/synth/layout/*.c)) $(LIBRARY)
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $(filter %.o,$^) $(LIBRARY) $(LDLIBS) -o $@

$(BUILD)/routes/%/done: | all
	@tools/need-packages.sh qflow tcsh opensta
	@mkdir -p $(@D)
	@$(HEDDLE) synth --gpu gtx480 --no-rams $(call route_options,$*) --json $(@D)/result.json >/dev/null
	@$(ROUTES) prepare $(@D)
	@tools/routes/route.sh $(@D)
	@touch $@

.PHONY: routes
routes: $(patsubst %,$(BUILD)/routes/%/done,$(FITTED_ROUTES) $(HELD_OUT_ROUTES))
	@$(ROUTES) fit $(FITTED_ROUTES:%=$(BUILD)/routes/%) -- $(HELD_OUT_ROUTES:%=$(BUILD)/routes/%) \
	  >$(BUILD)/routes/routed.def
	@cp $(BUILD)/routes/routed.def sw/synth/layout/routed.def
	@$(MAKE) all
	@$(TABLES) routes >$(BUILD)/routes/table.md
	@$(TABLES) fill docs/cost.md routes <$(BUILD)/routes/table.md
