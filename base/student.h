/* Student's t distribution. */
#pragma once

/* Its 97.5% point, as a series in one over the degrees of freedom (Abramowitz and Stegun, 26.7.5).
 * The last term is fitted, to make it right for one. */
static inline double student_t(double freedom) {
  double v = freedom > 1 ? 1 / freedom : 1;
  return 1.96 + v * (2.372 + v * (2.823 + v * (2.556 + v * (1.590 + v * 1.405))));
}
