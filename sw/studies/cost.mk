# The table and the plot of docs/cost.md. Synthesis is cached, so only changed designs take time.
COST := $(BUILD)/studies/cost

.PHONY: cost
studies: cost
cost: all
	@tools/need-packages.sh gnuplot-nox
	@$(call run_studies,weave reuse)
	@mkdir -p $(COST)
	@$(TABLES) cost $(BUILD)/studies >$(COST)/table.md
	@$(TABLES) fill docs/cost.md cost <$(COST)/table.md
	@$(TABLES) curves warp sm.warps '8 16 32 48 64' lrr gto baws oaws-dynamic >$(COST)/warps.dat
	@$(TABLES) curves block gpu.sms '4 15 48 128' rr flip >$(COST)/sms.dat
	@(cd $(COST) && gnuplot) <sw/studies/growth.gnuplot
	@mv $(COST)/growth.svg docs/growth.svg
