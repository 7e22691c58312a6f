// The words that a port's rules may use (see rules.def), for the body of their generated module.
function [63:0] only(input [5:0] number);
  only = 64'd1 << number;
endfunction

function has(input [63:0] set, input [5:0] number);
  has = set[number];
endfunction

function [6:0] members(input [63:0] set);
  integer i;
  begin
    members = 7'd0;
    for (i = 0; i < 64; i = i + 1) members = members + {6'd0, set[i]};
  end
endfunction

// Some member is left when the lowest `limit` have gone.
function exceeds(input [63:0] set, input [2:0] limit);
  integer i;
  reg [63:0] rest;
  begin
    rest = set;
    for (i = 0; i < 4; i = i + 1) rest = limit > i ? rest & rest - 1 : rest;
    exceeds = |rest;
  end
endfunction

`ifndef FORMAL
initial failed_o = 1'b0;

// A rule that is unknown counts as broken.
task rule(input holds, input [8*80-1:0] complaint);
  if (holds !== 1'b1) begin
    $display("%m: broken at time %0t: %0s", $time, complaint);
    failed_o <= 1'b1;
  end
endtask
`endif
