`timescale 1ns / 1ps
package spread_pkg;
  typedef enum logic [1:0] {Idle, Walking} phase_e;
  typedef struct packed {
    logic [15:0] z, y;
    logic [30:0] x;
  } point_t;
  typedef struct {
    point_t at, grid;
  } walk_t;
endpackage
