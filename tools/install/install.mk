# `make install` and `make deb`, and the parts that only an install needs: the man page, bash
# completion, and the model as a C library. An installed tree can be moved as a whole.
PREFIX ?= /usr/local
export PREFIX DESTDIR

MODEL_LIBRARY := $(BUILD)/lib/libheddle.so.0
EXTRAS := $(MODEL_LIBRARY) $(BUILD)/lib/libheddle.so $(BUILD)/lib/pkgconfig/heddle.pc \
          $(BUILD)/share/man/man1/heddle.1 $(BUILD)/share/bash-completion/completions/heddle \
          $(SHARE)/examples/run_kernel.c

# The library's headers are those that these include, and it exports what they declare.
API_HEADERS := csim/gpu.h csim/ptx/liveness.h
$(OBJ)/libheddle.map: $(LIBRARY)
	@{ echo '{ global:'; $(CC) $(CPPFLAGS) -E -P -xc $(API_HEADERS:%=-include %) /dev/null | grep -oE '\b[a-z]\w*[([]' | \
	   sed 's/.$$/;/' | sort -u; echo 'local: *; };'; } >$@

$(MODEL_LIBRARY): $(LIBRARY) $(OBJ)/libheddle.map
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CC) -shared $(LDFLAGS) -Wl,-soname,$(@F),-z,defs,-Bsymbolic,--version-script=$(word 2,$^) \
	    $$($(AR) t $< | grep -E '/(base|csim)/') $(LDLIBS) -o $@

$(BUILD)/lib/libheddle.so: | $(MODEL_LIBRARY)
	@ln -sf $(notdir $(MODEL_LIBRARY)) $@

$(BUILD)/lib/pkgconfig/heddle.pc: tools/install/heddle.pc.in Makefile
	@mkdir -p $(@D) && sed 's/@VERSION@/$(VERSION)/' $< >$@

$(BUILD)/share/man/man1/heddle.1: $(HEDDLE)
	@mkdir -p $(@D) && $< manual man >$@

$(BUILD)/share/bash-completion/completions/heddle: $(HEDDLE)
	@mkdir -p $(@D) && $< manual bash >$@

$(SHARE)/examples/run_kernel.c: tools/install/run_kernel.c
	@mkdir -p $(@D) && cp $< $@

# The folder reaches the script through the environment, so that any name stays text.
INSTALL_TREE = tools/install/copy-tree.sh $(BUILD) "$(patsubst $(BUILD)/%,%,$(PRODUCTS) $(EXTRAS) $(BUNDLE) $(CCCL))" \
               "$$($(CC) $(CPPFLAGS) -MM $(API_HEADERS) | grep -oE '[^ ]+\.(h|def)' | sort -u)" \
               "LICENSE $(wildcard *.md) docs"

.PHONY: install deb
install: all $(EXTRAS)
	@$(INSTALL_TREE) "$$DESTDIR$$PREFIX"
	@printf 'Installed %s/bin/heddle\n' "$$DESTDIR$$PREFIX"

# Most of what builds Heddle also builds its users' programs and schedulers.
DEB_DEPENDS = $(sort make $(filter-out esbuild libclc-19 python3-plotly,$(PACKAGES)))
DEB_ROOT := $(BUILD)/deb
deb: all $(EXTRAS)
	@rm -rf $(DEB_ROOT)
	@$(INSTALL_TREE) $(DEB_ROOT)/usr
	@gzip -9n $(DEB_ROOT)/usr/share/man/man1/heddle.1
	@install -d -m 755 $(DEB_ROOT) $(DEB_ROOT)/DEBIAN
	@sed -e 's/@VERSION@/$(VERSION)/' -e "s/@ARCHITECTURE@/$$(dpkg --print-architecture)/" \
	     -e "s/@DEPENDS@/$$(echo $(DEB_DEPENDS) | sed 's/ /, /g')/" \
	     -e "s/@SIZE@/$$(du -sk $(DEB_ROOT)/usr | cut -f1)/" \
	     tools/install/control.in >$(DEB_ROOT)/DEBIAN/control
	@echo 'activate-noawait ldconfig' >$(DEB_ROOT)/DEBIAN/triggers
	@dpkg-deb --root-owner-group -Zzstd --build $(DEB_ROOT) $(BUILD)

TEST_PACKAGES += groff-base pkgconf
run-suite/install/prefix run-suite/install/own_flow: $(EXTRAS)
