/* Functions of clang's headers that Heddle defines otherwise. Included before those headers, this
 * gives them other names; included again, it frees the true ones. */
#ifndef __shfl
#define __all __clang_all
#define __any __clang_any
#define __ballot __clang_ballot
#define __shfl __clang_shfl
#define __shfl_down __clang_shfl_down
#define __shfl_up __clang_shfl_up
#define __shfl_xor __clang_shfl_xor
#else
#undef __all
#undef __any
#undef __ballot
#undef __shfl
#undef __shfl_down
#undef __shfl_up
#undef __shfl_xor
#endif
