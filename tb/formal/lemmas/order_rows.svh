// For a module with the parameters N and GROUPS: an order matrix (see age_matrix) by rows. Bit j of
// row i says that j, a lower-numbered entry of its group, is ahead of i.
function automatic logic [N*N-1:0] rows_of(logic [N*N-1:0] order);
  rows_of = '0;
  for (int i = 0; i < N; i++)
    for (int d = 1; d * GROUPS <= i; d++) rows_of[i*N+i-d*GROUPS] = order[(d-1)*N+i];
endfunction

function automatic logic [N-1:0] group_up_to(int last);
  group_up_to = '0;
  for (int i = last; i >= 0; i -= GROUPS) group_up_to[i] = 1'b1;
endfunction
