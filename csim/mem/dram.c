/* DRAM with channels, banks and rows. A request is answered as it arrives, by booking its bank and
 * its channel's bus. A controller that serves open rows first (FR-FCFS) would let it overtake, so
 * each bank remembers the rows that it is booked to open, and a request for one of them joins it.
 *
 * Times are ticks, fractions of a core cycle, because DRAM has its own clock. */
#include "csim/mem/dram.h"

#include "base/alloc.h"
#include "csim/config/config.h"
#include "csim/mem/line.h"
#include "csim/mem/noise.h"
#include "csim/mem/spread.h"

enum { TICKS_PER_CYCLE = 256, ROWS_BOOKED = 4 };

typedef struct {
  uint32_t row;    /* from 1, so that a new bank has none */
  uint64_t usable; /* from when its columns can be read */
  uint64_t closes; /* when the precharge for the next row starts */
} OpenRow;

typedef struct {
  OpenRow rows[ROWS_BOOKED]; /* a ring */
  unsigned newest;
  uint64_t may_close; /* the newest row's earliest precharge */
} Bank;

typedef struct {
  uint64_t bus_free, activate_free;
  uint64_t batch_ends; /* until then, reads and writes are sorted at no cost */
  bool writing;
} Channel;

typedef struct {
  Dram dram;
  Channel *channels;
  Bank *banks;
  uint32_t channel_count, bank_count, interleave, stripes_per_row;
  bool is_hashed;
  uint64_t latency, read, write, turnaround, batch, cl, rcd, rp, ras, rrd, wr, refi, rfc;
  uint64_t refresh_start;
} BankedDram;

/* Returns when the row's columns can be reached, opening it if need be. */
static uint64_t reach_row(BankedDram *dram, Channel *channel, Bank *bank, uint32_t row,
                          uint64_t arrival) {
  for (const OpenRow *open = bank->rows; open < bank->rows + ROWS_BOOKED; open++)
    if (open->row == row && arrival < open->closes) return MAX(arrival, open->usable);

  uint64_t closes = MAX(arrival, bank->may_close);
  uint64_t turn = MAX(arrival, channel->activate_free);
  uint64_t activated = MAX(closes + dram->rp, turn);
  channel->activate_free = turn + dram->rrd;
  bank->rows[bank->newest].closes = closes;
  bank->newest = (bank->newest + 1) % ROWS_BOOKED;
  bank->rows[bank->newest] = (OpenRow){row, activated + dram->rcd, UINT64_MAX};
  bank->may_close = activated + dram->ras;
  return activated + dram->rcd;
}

/* Banks are refreshed one at a time, each at its own phase, so the bus is never held. Returns when
 * the bank is next free of that. */
static uint64_t await_refresh(const BankedDram *dram, const Bank *bank, uint64_t time) {
  if (!dram->rfc) return time;
  uint64_t own = spread_start((uint64_t)(bank - dram->banks), UINT32_MAX);
  uint64_t phase = (time + dram->refresh_start + own) % dram->refi;
  return phase < dram->rfc ? time + dram->rfc - phase : time;
}

static uint64_t banked_access(Dram *interface, DramRequest request, uint64_t now) {
  BankedDram *dram = (BankedDram *)interface;
  uint32_t stripe = (uint32_t)(request.line >> dram->interleave);
  uint32_t channel_index = spread(stripe, dram->channel_count, dram->is_hashed);
  uint32_t page = stripe / dram->channel_count / dram->stripes_per_row;
  Channel *channel = &dram->channels[channel_index];
  uint32_t bank_index = spread(page, dram->bank_count, dram->is_hashed);
  Bank *bank = &dram->banks[channel_index * dram->bank_count + bank_index];

  uint64_t arrival = now * TICKS_PER_CYCLE + dram->latency;
  uint64_t column = reach_row(dram, channel, bank, page / dram->bank_count + 1, arrival);
  column = await_refresh(dram, bank, column);
  uint64_t burst = sector_count(request.sectors) * (request.write ? dram->write : dram->read);
  uint64_t closable = column + burst + (request.write ? dram->wr : 0);
  bank->may_close = MAX(bank->may_close, closable);

  if (channel->writing && !request.write && channel->bus_free >= channel->batch_ends) {
    channel->batch_ends = channel->bus_free + dram->batch;
    channel->bus_free += dram->turnaround;
  }
  channel->writing = request.write;
  channel->bus_free = MAX(channel->bus_free, arrival) + burst;
  return (MAX(channel->bus_free, column + burst) + dram->cl) / TICKS_PER_CYCLE;
}

static uint64_t ticks(const GpuConfig *config, uint32_t dram_cycles) {
  return (uint64_t)dram_cycles * TICKS_PER_CYCLE * config->gpu_clock_mhz / config->dram_clock_mhz;
}

Dram *dram_create(const GpuConfig *config) {
  BankedDram *dram = xmalloc(sizeof *dram);
  size_t channels = config->dram_channels;
  *dram = (BankedDram){
      .dram.access = banked_access,
      .channels = xcalloc(channels, sizeof(Channel)),
      .banks = xcalloc(channels * config->dram_banks, sizeof(Bank)),
      .channel_count = (uint32_t)channels,
      .bank_count = config->dram_banks,
      .interleave = (uint32_t)__builtin_ctz(config->l2_interleave_bytes),
      .stripes_per_row = config->dram_row_bytes / config->l2_interleave_bytes,
      .is_hashed = config->dram_hashed,
      .latency = (uint64_t)config->dram_latency * TICKS_PER_CYCLE,
      .read = ticks(config, config->dram_read_cycles),
      .write = ticks(config, config->dram_write_cycles),
      .turnaround = ticks(config, config->dram_turnaround),
      .batch = ticks(config, config->dram_batch_cycles),
      .cl = ticks(config, config->dram_cl),
      .rcd = ticks(config, config->dram_rcd),
      .rp = ticks(config, config->dram_rp),
      .ras = ticks(config, config->dram_ras),
      .rrd = ticks(config, config->dram_rrd),
      .wr = ticks(config, config->dram_wr),
      .refi = MAX(ticks(config, config->dram_refi), 1),
      .rfc = ticks(config, config->dram_rfc),
      .refresh_start = config->noise_seed ? noise_below(config->noise_seed, 0, UINT32_MAX) : 0,
  };
  return &dram->dram;
}

void dram_destroy(Dram *dram) {
  BankedDram *banked = (BankedDram *)dram;
  if (!banked) return;
  free(banked->channels);
  free(banked->banks);
  free(banked);
}
