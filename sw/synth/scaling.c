#include "sw/synth/scaling.h"

#include <math.h>

typedef struct {
  double nm;
  double density;       /* the paper's table of areas, as the reciprocal */
  double delay, energy; /* its equations for high-performance transistors, at the voltage given */
} Node;

static const Node nodes[] = {
    {180, 1, 79.0, 26.4},    /* 1.8 V */
    {130, 2.9, 33.5, 5.18},  /* 1.2 */
    {90, 6.6, 25.6, 2.59},   /* 1.1 */
    {65, 12, 19.2, 1.68},    /* 1.1 */
    {45, 19, 12.5, 0.861},   /* 1.0 */
    {32, 40, 8.36, 0.457},   /* 0.9 */
    {20, 88, 9.47, 0.201},   /* 0.9 */
    {16, 99, 6.40, 0.138},   /* 0.85 */
    {14, 110, 4.34, 0.111},  /* 0.85 */
    {10, 180, 3.65, 0.0816}, /* 0.8 */
    {7, 320, 2.87, 0.0654},  /* 0.8 */
};

/* Between two of them, on a power law. */
static Node node_at(double nm) {
  const Node *later = nodes + 1;
  while (later->nm > nm && later + 1 < nodes + COUNT_OF(nodes)) later++;
  const Node *earlier = later - 1;
  double way = log(nm / earlier->nm) / log(later->nm / earlier->nm);
  return (Node){nm, earlier->density * pow(later->density / earlier->density, way),
                earlier->delay * pow(later->delay / earlier->delay, way),
                earlier->energy * pow(later->energy / earlier->energy, way)};
}

Yardsticks yardsticks_at(double node_nm) {
  Node from = node_at(45), to = node_at(node_nm);
  return (Yardsticks){.area_um2 = yardsticks_at_45_nm.area_um2 * from.density / to.density,
                      .fo4_ns = yardsticks_at_45_nm.fo4_ns * to.delay / from.delay,
                      .energy_pj = yardsticks_at_45_nm.energy_pj * to.energy / from.energy};
}
