// For a module with an order matrix (see age_matrix) and the parameters N and GROUPS.
localparam [GROUPS-1:0] FIRST = 1;
localparam [N*GROUPS-1:0] GROUP_0 = {N{FIRST}};

// The bits of a row that are used: the lower-numbered entries of its group.
function [N-1:0] peers(input integer row);
  peers = GROUP_0[N-1:0] << row % GROUPS & ~({N{1'b1}} << row);
endfunction
