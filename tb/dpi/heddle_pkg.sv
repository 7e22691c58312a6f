// Heddle's C references and the rules of its ports, through DPI-C. heddle_check.h explains each call.
// Link libheddle_check.so, or give it to the simulator's -sv_lib.
package heddle_pkg;
  import "DPI-C" function chandle heddle_open(string port, string policy_or_file, string settings);
  import "DPI-C" function void heddle_close(chandle check);
  import "DPI-C" function string heddle_failure(chandle check);
  import "DPI-C" function int heddle_bits(chandle check, string signal);
  import "DPI-C" function void heddle_put(
      chandle check, string signal, int word, longint unsigned value, longint unsigned unknown);
  import "DPI-C" function int heddle_clock(chandle check, int reset);
  import "DPI-C" function longint heddle_cycles(chandle check);
  import "DPI-C" function longint heddle_decisions(chandle check);
  import "DPI-C" function int heddle_draw(chandle check, int seed);
  import "DPI-C" function longint unsigned heddle_get(chandle check, string signal, int word);

  // heddle_put, for a word of four states.
  function automatic void heddle_sample(chandle check, string signal, int word, logic [63:0] value);
    heddle_put(check, signal, word, value, $isunknown(value) ? '1 : '0);
  endfunction
endpackage
