interface offer_if;
  logic valid, take;
  spread_pkg::point_t block;
  modport source(output valid, block, input take);
endinterface
