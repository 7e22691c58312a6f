/* HOT_LOOP marks a function that runs in every simulated cycle. The calls that it makes would cost
 * a twentieth of a run, and x86's older instructions for bits and vectors as much again. */
#pragma once

/* ThreadSanitizer cannot start with clones. */
#if defined __x86_64__ && !defined __SANITIZE_THREAD__ && !defined __clang__
#define HOT_LOOP __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define HOT_LOOP __attribute__((flatten))
#endif
