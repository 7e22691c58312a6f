/* HOT_LOOP marks a function that runs in every simulated cycle. All that it calls is inlined, and
 * it is also built for x86's newer instructions for bits and vectors, which the loader then
 * chooses. ThreadSanitizer cannot start with such clones, and clang cannot flatten them. */
#pragma once

#if defined __x86_64__ && !defined __SANITIZE_THREAD__ && !defined __clang__
#define HOT_LOOP __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define HOT_LOOP __attribute__((flatten))
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))
