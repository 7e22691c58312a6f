// The body of both scoreboards. HEDDLE_SIGNALS names the list of their port's signals.
import heddle_pkg::*;

chandle check;
bit failed = 1'b0;

initial begin
  string policy_or_file, settings;
  if (!$value$plusargs("heddle_reference=%s", policy_or_file)) policy_or_file = REFERENCE;
  if (!$value$plusargs("heddle_settings=%s", settings)) settings = SETTINGS;
  check = heddle_open(PORT, policy_or_file, {sizes(), " ", settings});
  if (heddle_failure(check) != "") $fatal(1, "%s", heddle_failure(check));
end

`define HEDDLE_SIGNAL(range, name) \
  for (int word = (heddle_bits(check, `"name`") + 63) / 64 - 1; word >= 0; word--) \
    heddle_sample(check, `"name`", word, 64'((64 + $bits(name))'(name) >> 64 * word));

always @(posedge clk_i)
  if (check != null && !failed) begin
    `include `HEDDLE_SIGNALS
    if (heddle_clock(check, int'(rst_ni !== 1'b1)) == 0) begin
      failed <= 1'b1;
      $error("%s", heddle_failure(check));
    end
  end

`undef HEDDLE_SIGNALS
