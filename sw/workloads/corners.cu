// Corners of PTX that simulators are publicly reported to reject or get wrong.
// The expected bit patterns are worked out from the PTX ISA's definitions.
#include "check.h"

#define OP2(text, a, b)                                           \
  ({                                                              \
    unsigned r;                                                   \
    asm volatile(text " %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); \
    r;                                                            \
  })
#define OP3(text, a, b, c)                                                    \
  ({                                                                          \
    unsigned r;                                                               \
    asm volatile(text " %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c)); \
    r;                                                                        \
  })
#define FLOAT2(text, a, b)                                        \
  ({                                                              \
    float r;                                                      \
    asm volatile(text " %0, %1, %2;" : "=f"(r) : "f"(a), "f"(b)); \
    __float_as_uint(r);                                           \
  })
#define TO_INT(text, a)                               \
  ({                                                  \
    unsigned r;                                       \
    asm volatile(text " %0, %1;" : "=r"(r) : "f"(a)); \
    r;                                                \
  })
#define TO_FLOAT(text, a)                             \
  ({                                                  \
    float r;                                          \
    asm volatile(text " %0, %1;" : "=f"(r) : "r"(a)); \
    __float_as_uint(r);                               \
  })

// Each row: the device's expression, then the right answer.
#define CASES(X)                                                      \
  X(OP3("shf.l.wrap.b32", 0x80000001u, 0x80000001u, 36), 0x18)        \
  X(OP3("mad.hi.u32", 0x80000000u, 4, 5), 7)                          \
  X(OP3("bfe.u32", 0xf0000000u, 32, 4), 0)                            \
  X(OP3("bfe.s32", 0x80000000u, 40, 4), 0xffffffff)                   \
  X(OP2("shl.b32", 1, 32), 0)                                         \
  X(OP2("shr.s32", 0x80000000u, 77), 0xffffffff)                      \
  X(FLOAT2("add.rp.f32", 1.0f, 1e-20f), 0x3f800001)                   \
  X(FLOAT2("add.rm.f32", 1.0f, -1e-20f), 0x3f7fffff)                  \
  X(FLOAT2("min.f32", __uint_as_float(0x7fc00000), 2.0f), 0x40000000) \
  X(FLOAT2("mul.ftz.f32", 1e-20f, 1e-20f), 0)                         \
  X(TO_FLOAT("cvt.rz.f32.s32", 0x7fffffff), 0x4effffff)               \
  X(TO_INT("cvt.rzi.s32.f32", 3e9f), 0x7fffffff)                      \
  X(TO_INT("cvt.rzi.u32.f32", -5.0f), 0)                              \
  X(TO_INT("cvt.rni.s32.f32", 2.5f), 2)                               \
  X(__shfl_sync(~0u, lane ? 0 : 77, 0), 77)                           \
  X(__shfl_down_sync(~0u, lane, 4, 8), 31)                            \
  X(__shfl_sync(~0u, lane, 2, 8), 26)                                 \
  X(__ballot_sync(~0u, lane % 3 == 0), 0x49249249)                    \
  X((int)(1000 * sinf(1e6f * (lane - 30))), (unsigned)-349)

__global__ void __launch_bounds__(32) corners(unsigned *out) {
  int lane = threadIdx.x;
  asm volatile("barrier.sync 0;");
#define RUN(expression, answer)     \
  {                                 \
    unsigned value = expression;    \
    if (lane == 31) *out++ = value; \
  }
  CASES(RUN)
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 0);
#define ANSWER(expression, answer) answer,
  const unsigned want[] = {CASES(ANSWER)}, n = sizeof want / sizeof *want;
  unsigned *out = upload(zeros<unsigned>(n), n);
  corners<<<1, 32>>>(out);
  return expect(out, want, n);
}
