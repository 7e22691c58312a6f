/* The object that a device link makes: the linked PTX, and for each object compiled with -dc the
 * function that its constructor calls. All of them register with one module. nvcc's objects are not
 * linked, and each registers its own code. */
#pragma once

void **__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFatBinaryEnd(void **module);

#ifdef HEDDLE_UNLINKED
#define HEDDLE_UNIT(name)                                                                   \
  __attribute__((weak)) void name(void (*register_symbols)(void **), const void *wrapper) { \
    void **module = __cudaRegisterFatBinary(wrapper);                                       \
    register_symbols(module);                                                               \
    __cudaRegisterFatBinaryEnd(module);                                                     \
  }
#else
extern const char heddle_linked_code[] __attribute__((visibility("hidden")));
__asm__(
    ".pushsection .nv_fatbin, \"a\"\n"
    ".balign 8\n"
    "heddle_linked_code: .incbin \"linked.fatbin\"\n"
    ".popsection");

static void register_unit(void (*register_symbols)(void **module)) {
  static const struct {
    int magic, version;
    const void *code, *unused;
  } wrapper = {0x466243b1, 1, heddle_linked_code, 0};
  static void **module;
  if (!module) module = __cudaRegisterFatBinary(&wrapper);
  register_symbols(module);
  __cudaRegisterFatBinaryEnd(module);
}

/* Weak, because a program may be given the result of -dlink and then be linked again. It is
 * called twice: see device.h. */
#define HEDDLE_UNIT(name)                                              \
  __attribute__((weak)) void name(void (*register_symbols)(void **)) { \
    static int calls;                                                  \
    if (!calls++) register_unit(register_symbols);                     \
  }
#endif
