// The words that a port's rules may use (see rules.def), for the body of their generated module.
function [63:0] only(input [5:0] number);
  only = 64'd1 << number;
endfunction

function has(input [63:0] set, input [5:0] number);
  has = set[number];
endfunction

// Some member is left when the lowest `limit` have gone.
function outlasts(input [63:0] set, input [2:0] limit);
  integer i;
  reg [63:0] rest;
  begin
    rest = set;
    for (i = 0; i < 4; i = i + 1) rest = limit > i ? rest & rest - 1 : rest;
    outlasts = |rest;
  end
endfunction

// Warps that are 12 apart share a slot, however many slots there are. So a set with one warp in each
// can be counted in 12 bits, and a solver finds that far easier.
function exceeds(input [71:0] set, input [2:0] limit);
  integer i;
  reg [11:0] once, twice;
  begin
    {once, twice} = 24'd0;
    for (i = 0; i < 64; i = i + 12) {once, twice} = {once | set[i+:12], twice | once & set[i+:12]};
    exceeds = |twice ? limit < 2 || outlasts(set[63:0], limit) : outlasts({52'd0, once}, limit);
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
