/* libheddle_check: a port's C reference and its rules, for a team's own testbench. The types are
 * those of DPI-C, and of Python's ctypes. heddle_pkg.sv and heddle_cocotb.py wrap these calls.
 *
 * At each rising edge, put every signal as it was before the edge, and then call heddle_clock().
 * Signals have their Verilog names, and go in words of 64 bits from the lowest. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* `port` is "warp" or "block". `reference` is a built-in policy, a C file, or "" for the rules
 * alone. `settings` has words of three forms:
 *
 *   WARPS=48        a parameter of the port, or else a macro of the C file
 *   +pc_i           an optional input that the design reads, though the reference does not
 *   -slot_fetch_i   one that the design lacks, and that stays 0
 *
 * It always returns a handle; ask heddle_failure(). */
void *heddle_open(const char *port, const char *reference, const char *settings);
void heddle_close(void *handle);

/* "" until something fails, and then the first failure, explained. Nothing is checked after it. */
const char *heddle_failure(void *handle);

/* The signals that matter to this check, inputs first; "" past the last. */
const char *heddle_signal(void *handle, int index);

/* 0 for a signal that does not matter. */
int heddle_bits(void *handle, const char *name);

/* `unknown` has the bits that are x or z. In an output, outside reset, any is a failure. */
void heddle_put(void *handle, const char *name, int word, unsigned long long value,
                unsigned long long unknown);

/* Ends a cycle. Returns 1 if the outputs are the reference's and keep the port's rules, and the
 * inputs keep the port's promises. Cycles before the first reset are passed over. */
int heddle_clock(void *handle, int reset);

/* The cycles that were checked, and the issues, fetches and blocks in them. */
long long heddle_cycles(void *handle);
long long heddle_decisions(void *handle);

/* For a bench with no stimulus of its own: draws legal inputs for the next cycle, for heddle_get().
 * Returns 1 if that cycle is to be one of reset. The seed of the first call counts. */
int heddle_draw(void *handle, int seed);
unsigned long long heddle_get(void *handle, const char *name, int word);

#ifdef __cplusplus
}
#endif
