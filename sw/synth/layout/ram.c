#include "sw/synth/layout/ram.h"

#include <math.h>

/* Each port adds a word line and a pair of bit lines to every cell. The amplifiers and drivers at
 * the end of the bit lines are as tall as 37 words. */
static RamCost cost_at_45_nm(RamShape shape) {
  double words = shape.words, bits = shape.bits, ports = shape.read_ports + shape.write_ports;
  double area = 0.2817 * (words + 36.69) * (bits + 0.846) * pow(ports, 1.422);
  return (RamCost){.area_um2 = area,
                   .access_ns = 0.1451 + 0.000763 * sqrt(area),
                   .read_pj = 0.002676 * bits * sqrt(words) * pow(ports, 0.26),
                   .write_pj = 0.003109 * bits * sqrt(words + 16) * pow(ports, 0.412),
                   .leakage_nw = 60.9 * words * bits * pow(ports, 0.516)};
}

RamCost ram_cost(RamShape shape, const Yardsticks *yardsticks) {
  const Yardsticks *from = &yardsticks_at_45_nm;
  RamCost cost = cost_at_45_nm(shape);
  cost.area_um2 *= yardsticks->area_um2 / from->area_um2;
  cost.access_ns *= yardsticks->fo4_ns / from->fo4_ns;
  cost.read_pj *= yardsticks->energy_pj / from->energy_pj;
  cost.write_pj *= yardsticks->energy_pj / from->energy_pj;
  cost.leakage_nw *= yardsticks->leakage_nw / from->leakage_nw;
  return cost;
}
