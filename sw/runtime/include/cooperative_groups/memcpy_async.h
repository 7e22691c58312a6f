/* A group's copy from global to shared memory. From sm_80 on it is asynchronous, if words align. */
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

namespace details {
template <class Word, class Group>
__device__ bool copy_words(const Group &group, void *to, const void *from, size_t bytes) {
  if (((size_t)to | (size_t)from | bytes) % sizeof(Word)) return false;
  for (size_t i = group.thread_rank(); i < bytes / sizeof(Word); i += group.size()) {
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(Word) >= 4)
      if (__isShared(to) && __isGlobal(from)) {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(
                         (unsigned)__cvta_generic_to_shared((Word *)to + i)),
                     "l"(__cvta_generic_to_global((const Word *)from + i)), "n"(sizeof(Word))
                     : "memory");
        continue;
      }
#endif
    ((Word *)to)[i] = ((const Word *)from)[i];
  }
  return true;
}
}  // namespace details

template <class Group, class Size>
__device__ void memcpy_async(const Group &group, void *to, const void *from, const Size &bytes) {
  details::copy_words<int4>(group, to, from, bytes) ||
      details::copy_words<int>(group, to, from, bytes) ||
      details::copy_words<char>(group, to, from, bytes);
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/* The sizes count elements, and the smaller holds. */
template <class Group, class T, class ToSize, class FromSize>
__device__ void memcpy_async(const Group &group, T *to, const ToSize &room, const T *from,
                             const FromSize &count) {
  memcpy_async(group, to, from, min((size_t)room, (size_t)count) * sizeof(T));
}

/* Waits for all but the group's latest `later` copies. */
template <unsigned later, class Group>
__device__ void wait_prior(const Group &group) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(later) : "memory");
#endif
  group.sync();
}

template <class Group>
__device__ void wait(const Group &group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups
