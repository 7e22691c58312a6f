/* Something that runs PTX: a real GPU through NVIDIA's driver, or Heddle's own model. */
#pragma once

#include "csim/config/config.h"
#include "csim/counters/counters.h"

typedef struct {
  const char *kernel;
  unsigned blocks, threads, shared_bytes;
  const void *parameters; /* laid out as the kernel declares them */
  size_t parameter_bytes;
} AcceleratorJob;

/* What the driver tells of a GPU. DRAM moves two bits a wire in each of its clocks. */
typedef struct {
  uint32_t sms, clock_mhz, memory_mb, l2_kb, dram_mhz, dram_bus_bits;
  uint32_t warps, blocks, registers, shared_bytes; /* of one SM */
} DeviceAttributes;

/* Every call waits for its work to end. Closing frees the module and the memory. */
typedef struct Accelerator Accelerator;
struct Accelerator {
  char name[128];
  /* Replaces the module. */
  bool (*load)(Accelerator *self, const char *ptx, Error *error);
  /* Gives the address of the one buffer, which is at least this large and may have moved. */
  bool (*reserve)(Accelerator *self, size_t bytes, uint64_t *address, Error *error);
  bool (*write)(Accelerator *self, uint64_t address, const void *from, size_t bytes, Error *error);
  bool (*read)(Accelerator *self, void *to, uint64_t address, size_t bytes, Error *error);
  bool (*run)(Accelerator *self, const AcceleratorJob *job, Error *error);
  void (*close)(Accelerator *self);
  DeviceAttributes attributes;
  bool is_noisy;  /* the same job may take another time */
  double seconds; /* that the last job took on the GPU, with its launch */
};

/* The machine's first GPU. Fails, saying why, where there is no driver or no GPU. */
Accelerator *accelerator_open_driver(Error *error);

/* Kernels are timed and added to `total`; or, if that is NULL, run by the functional engine. */
Accelerator *accelerator_open_model(const GpuConfig *config, Counters *total, Error *error);

/* A model that stands in for a card: kernels are lowered, as its driver would, and timed. They must
 * call no function. */
Accelerator *accelerator_open_card_model(const GpuConfig *config, Error *error);
