#include "sw/runtime/fatbin.h"

#include <elf.h>
#include <lz4.h>
#include <stdint.h>
#include <string.h>
#include <zstd.h>

#include "base/alloc.h"
#include "csim/ptx/matrix.h"
#include "csim/ptx/ptxas_options.h"

#define FATBIN_MAGIC 0xba55ed50u
enum { KIND_PTX = 1, KIND_CUBIN = 2, FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000 };
enum { PREFERRED_ARCHITECTURE = 75, MAX_ENTRY_BYTES = PTX_MAX_TEXT_BYTES };

typedef struct {
  uint32_t magic;
  uint16_t version, header_bytes;
  uint64_t entries_bytes;
} Header;

typedef struct {
  uint32_t magic, version;
  const Header *image;
  const Header *const *unlinked; /* in version 2, after device linking: ends with NULL */
} Wrapper;

typedef struct {
  uint16_t kind, version;
  uint32_t header_bytes;
  uint64_t padded_bytes;
  uint32_t compressed_bytes, options_at, unused_24, architecture, unused_32[2];
  uint64_t flags, unused_48, full_bytes;
} Entry;

static int distance(const Entry *entry) {
  return abs((int)entry->architecture - PREFERRED_ARCHITECTURE);
}

static const Entry *nearest_entry(const Header *image, unsigned kind) {
  if (!image || image->magic != FATBIN_MAGIC) return NULL;
  const char *next = (const char *)image + image->header_bytes;
  const Entry *best = NULL;
  for (uint64_t left = image->entries_bytes; left >= sizeof(Entry);) {
    const Entry *entry = (const Entry *)next;
    uint64_t bytes = entry->header_bytes + entry->padded_bytes;
    if (entry->header_bytes < sizeof(Entry) || entry->padded_bytes > left || bytes > left) break;
    if (entry->kind == kind && (!best || distance(entry) < distance(best))) best = entry;
    next += bytes;
    left -= bytes;
  }
  return best;
}

/* The entry's bytes and then a NUL, or NULL if it is damaged or too large. */
static char *unpack(const Entry *entry, size_t *size) {
  const char *stored = (const char *)entry + entry->header_bytes;
  *size = entry->flags & (FLAG_LZ4 | FLAG_ZSTD) ? entry->full_bytes : entry->padded_bytes;
  if (*size > MAX_ENTRY_BYTES || entry->compressed_bytes > entry->padded_bytes) return NULL;
  char *bytes = xcalloc(*size + 1, 1);
  bool is_sound = true;
  if (entry->flags & FLAG_ZSTD)
    is_sound = !ZSTD_isError(ZSTD_decompress(bytes, *size, stored, entry->compressed_bytes));
  else if (entry->flags & FLAG_LZ4)
    is_sound = LZ4_decompress_safe(stored, bytes, (int)entry->compressed_bytes, (int)*size) >= 0;
  else
    memcpy(bytes, stored, *size);
  if (is_sound) return bytes;
  free(bytes);
  return NULL;
}

/* The header may go on with the place and length of ptxas's options, and then with those. */
static char *options_of(const Entry *entry) {
  uint32_t place[2] = {0};
  const char *header = (const char *)entry;
  if (entry->options_at && entry->options_at + sizeof place <= entry->header_bytes)
    memcpy(place, header + entry->options_at, sizeof place);
  bool is_inside = (uint64_t)place[0] + place[1] <= entry->header_bytes;
  return is_inside ? xstrndup(header + place[0], place[1]) : xstrdup("");
}

/* A program that launches from the device also has NVIDIA's library for that, which is not used. */
static const Entry *only_own_entry(const Header *const *images) {
  const Entry *own = NULL;
  for (size_t count = 0, size; *images; images++) {
    const Entry *entry = nearest_entry(*images, KIND_PTX);
    char *text = entry ? unpack(entry, &size) : NULL;
    if (text && !strstr(text, "_cuda_device_runtime_cu_")) own = count++ ? NULL : entry;
    free(text);
  }
  return own;
}

static bool is_linked(const Wrapper *wrapper) {
  return wrapper->version == 2 && wrapper->unlinked && wrapper->unlinked[0];
}

static const Entry *ptx_entry(const Wrapper *wrapper) {
  const Entry *entry = nearest_entry(wrapper->image, KIND_PTX);
  return !entry && is_linked(wrapper) ? only_own_entry(wrapper->unlinked) : entry;
}

unsigned fatbin_architecture(const void *wrapper) {
  const Entry *entry = ptx_entry(wrapper);
  return entry ? entry->architecture : 0;
}

PtxModule *fatbin_module(const void *wrapper, Error *error) {
  const Entry *entry = ptx_entry(wrapper);
  if (!entry) {
    fail(error, "the program holds no PTX to run; %s",
         is_linked(wrapper) ? "nvcc has linked its device code (-rdc), so build it with heddle cc"
                            : "build it with nvcc -arch=sm_75, or add -gencode arch=compute_75,"
                              "code=compute_75");
    return NULL;
  }
  size_t length;
  char *text = unpack(entry, &length), *options = options_of(entry);
  if (!text)
    fail(error, "the program's PTX is damaged, or larger than %d MB", MAX_ENTRY_BYTES >> 20);
  PtxModule *module = text ? ptx_parse("PTX", text, length, error) : NULL;
  if (module) ptx_apply_options(module, options);
  if (module) ptx_split_fragments(module);
  free(options);
  free(text);
  return module;
}

PtxModule *fatbin_image(const char *name, const char *image, size_t size, Error *error) {
  const uint32_t magic = FATBIN_MAGIC; /* which holds no NUL */
  if (!strncmp(image, (const char *)&magic, sizeof magic)) {
    const Header *header = (const Header *)image;
    if (size >= sizeof *header && header->header_bytes <= size &&
        header->entries_bytes <= size - header->header_bytes)
      return fatbin_module(&(Wrapper){.image = header}, error);
    fail(error, "%s is cut short", name);
    return NULL;
  }
  PtxModule *module = ptx_parse(name, image, strlen(image), error);
  if (module) ptx_split_fragments(module);
  return module;
}

/* A kernel's code is the section .text.NAME, whose info word has the count in its top byte. */
static unsigned cubin_registers(const char *cubin, size_t size, const char *kernel) {
  static const char prefix[] = ".text.";
  const Elf64_Ehdr *elf = (const Elf64_Ehdr *)cubin;
  if (size < sizeof *elf || elf->e_shoff > size || elf->e_shstrndx >= elf->e_shnum ||
      elf->e_shnum > (size - elf->e_shoff) / sizeof(Elf64_Shdr))
    return 0;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(cubin + elf->e_shoff);
  for (unsigned i = 0; i < elf->e_shnum; i++) {
    uint64_t name = sections[elf->e_shstrndx].sh_offset + sections[i].sh_name;
    if (name < size && !strncmp(cubin + name, prefix, sizeof prefix - 1) &&
        !strcmp(cubin + name + sizeof prefix - 1, kernel))
      return sections[i].sh_info >> 24;
  }
  return 0;
}

unsigned fatbin_registers(const void *wrapper, const char *kernel) {
  const Entry *entry = nearest_entry(((const Wrapper *)wrapper)->image, KIND_CUBIN);
  size_t size = 0;
  char *cubin = entry ? unpack(entry, &size) : NULL;
  unsigned registers = cubin ? cubin_registers(cubin, size, kernel) : 0;
  free(cubin);
  return registers;
}
