# Each row of tb/formal/*.proofs is a proof. `make proofs` runs them all and `make proofs-quick` those
# marked quick; build/proofs/POLICY.txt has one policy's verdicts, a line each.
PROOFS := $(BUILD)/proofs
PROOF_LISTS := $(wildcard tb/formal/*.proofs)

# "tag:row" for each tier and policy of each row. A row is named by its list and line, as in block.3.
PROOF_TAGS := $(shell awk '/^[a-z]/ { row = FILENAME; gsub(".*/|proofs$$", "", row); \
  for (i = split($$1 "," $$2, tags, ","); i; i--) print tags[i] ":" row FNR }' $(PROOF_LISTS))
proofs_tagged = $(patsubst $(1):%,$(PROOFS)/%/verdict,$(filter $(1):%,$(PROOF_TAGS)))

$(PROOFS)/%/verdict: $(wildcard tb/formal/* rtl/*/* rtl/*/*/*) | packages
	@mkdir -p $(@D)
	@set -- $$(sed -n '$(subst .,,$(suffix $*))p' tb/formal/$(basename $*).proofs) && shift 2 && \
	  echo "$$*: $$(tb/formal/prove.sh $(@D) "$$@")" >$@.part && mv $@.part $@ && cat $@

define policy_proofs
$(PROOFS)/$(1).txt: $(call proofs_tagged,$(1))
	@cat $$^ >$$@
endef
$(foreach tag,$(sort $(foreach pair,$(PROOF_TAGS),$(firstword $(subst :, ,$(pair))))), \
  $(eval $(call policy_proofs,$(tag))))

.PHONY: proofs proofs-quick
proofs: $(PROOFS)/quick.txt $(PROOFS)/full.txt
proofs-quick: $(PROOFS)/quick.txt
proofs proofs-quick:
	@! grep -hv ': proved$$' $^

.PHONY: lint-formal
lint: $(call lint_if,tb/formal/%,lint-formal)
lint-formal: | packages
	@tb/formal/lint.sh $(PROOF_LISTS)
