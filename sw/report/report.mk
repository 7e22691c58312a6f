# heddle report. Debian's plotly.js is not minified, and each report holds a copy.
PACKAGES += python3-plotly esbuild
PRODUCTS += $(patsubst sw/%,$(SHARE)/%,$(wildcard sw/report/*.js sw/report/*.css)) \
            $(SHARE)/report/plotly.js

$(HEDDLE): $(call objects,$(wildcard sw/report/*.c))

$(SHARE)/report/plotly.js: | packages
	@mkdir -p $(@D)
	@esbuild --minify --log-level=error --banner:js='/* plotly.js, (c) Plotly, Inc., MIT licence */' \
	  /usr/share/python3-plotly/plotly.js >$@.part && mv $@.part $@

# The picture in the README.
.PHONY: report-picture
studies: report-picture
report-picture: all
	@tools/need-packages.sh chromium
	$(HEDDLE) run --stats $(BUILD)/picture.json walsh 90
	$(HEDDLE) report $(BUILD)/picture.json -o $(BUILD)/picture.html
	@chromium --headless --no-sandbox --disable-gpu --hide-scrollbars --no-proxy-server \
	  --host-resolver-rules='MAP * ~NOTFOUND' \
	  --user-data-dir=$(BUILD)/browser --window-size=1160,910 --screenshot=docs/report.png \
	  $(BUILD)/picture.html 2>/dev/null
