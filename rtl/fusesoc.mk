# A FuseSoC core file beside the installed Verilog. It is generated, so that no list can go stale.
PRODUCTS += $(SHARE)/rtl/heddle.core

$(SHARE)/rtl/heddle.core: rtl/fusesoc.sh csim/sched/warp_policies.def $(wildcard rtl/*/ rtl/*/*/)
	@mkdir -p $(@D) && rtl/fusesoc.sh $(VERSION) $(WARP_IDS) >$@
