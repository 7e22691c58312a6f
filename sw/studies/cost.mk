# The table of docs/cost.md. Synthesis is cached, so only changed designs take long.
COST := $(BUILD)/studies/cost

.PHONY: cost
studies: cost
cost: all
	@mkdir -p $(COST)
	@for port in warp block; do for policy in $$($(HEDDLE) list $$port-scheds); do \
	  $(HEDDLE) synth --$$port-sched $$policy --row --json $(COST)/$$policy.json >/dev/null || exit; \
	  rows="$$rows $(COST)/$$policy.json"; done; done; $(TABLES) cost $$rows >$(COST)/table.md
	@$(TABLES) fill docs/cost.md cost <$(COST)/table.md
