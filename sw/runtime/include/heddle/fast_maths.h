/* The functions that -use_fast_math and -prec-sqrt=false replace. clang's headers call the names on
 * the left. */
#pragma once

extern "C" __device__ float __nv_fast_sqrtf(float), __nv_fast_tanhf(float);

#ifdef __HEDDLE_FAST_SQRT__
#define __nv_sqrtf __nv_fast_sqrtf
#endif

#ifdef __HEDDLE_FAST_MATHS__
#define __nv_cosf __nv_fast_cosf
#define __nv_exp10f __nv_fast_exp10f
#define __nv_expf __nv_fast_expf
#define __nv_log10f __nv_fast_log10f
#define __nv_log2f __nv_fast_log2f
#define __nv_logf __nv_fast_logf
#define __nv_powf __nv_fast_powf
#define __nv_sincosf __nv_fast_sincosf
#define __nv_sinf __nv_fast_sinf
#define __nv_tanf __nv_fast_tanf
#define __nv_tanhf __nv_fast_tanhf
#endif
