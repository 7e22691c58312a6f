/* The platform's two kinds of leaf module, and the transaction between the model and its memory. */
#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <systemc>
#include <tlm>

extern "C" {
#include "tb/systemc/bridge.h"
}

/* A port's inputs go by address, since most of their large struct is never read. */
using Inputs = const PortIn *;

/* All of a port's outputs, as the value of one signal. */
template <typename Record>
struct Bundle {
  Record pins{};

  bool operator==(const Bundle &other) const {
    return !std::memcmp(pins.words, other.pins.words, sizeof pins.words);
  }
  friend std::ostream &operator<<(std::ostream &stream, const Bundle &) { return stream << "pins"; }
  friend void sc_trace(sc_core::sc_trace_file *, const Bundle &, const std::string &) {}
};

/* A Verilated scheduler. Its clock is gated: it has no edge in the cycles that `quiet` lets the
 * model skip. After a rising edge, `out` holds the picks that the edge took. */
class SchedulerUnit : public sc_core::sc_module {
 public:
  sc_core::sc_in<bool> clock{"clock"};
  sc_core::sc_in<Inputs> in{"in"};
  sc_core::sc_out<Bundle<PortOut>> out{"out"};
  sc_core::sc_out<bool> stop{"stop"};

  SC_HAS_PROCESS(SchedulerUnit);
  SchedulerUnit(const sc_core::sc_module_name &name, const PlatformParts &parts, unsigned number)
      : sc_module(name), parts_(parts), number_(number) {
    SC_METHOD(on_edge);
    sensitive << clock.pos();
    dont_initialize();
  }

 private:
  void on_edge() {
    Bundle<PortOut> picks;
    stop.write(!parts_.clock_unit(parts_.context, number_, in.read(), &picks.pins));
    out.write(picks);
  }

  const PlatformParts &parts_;
  unsigned number_;
};

/* Converts between core cycles and SystemC's time. */
struct CoreClock {
  sc_dt::uint64 period;

  explicit CoreClock(unsigned mhz) : period(sc_core::sc_time(1.0 / mhz, sc_core::SC_US).value()) {}
  sc_core::sc_time at(uint64_t cycle) const { return sc_core::sc_time::from_value(cycle * period); }
  uint64_t cycle_after(const sc_core::sc_time &delay) const {
    return ((sc_core::sc_time_stamp() + delay).value() + period - 1) / period;
  }
};

/* A request as a generic payload. It spans its first sector to its last, and has byte enables only
 * if one between them is left out. */
class Transaction : public tlm::tlm_generic_payload {
 public:
  void describe(DramRequest request) {
    unsigned first = unsigned(__builtin_ctz(request.sectors)), run = request.sectors >> first;
    unsigned length = unsigned(32 - __builtin_clz(run)) * kSectorBytes;
    bool has_gap = run & (run + 1);
    for (unsigned i = 0; has_gap && i < length; i++)
      enables_[i] = run >> i / kSectorBytes & 1 ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED;
    set_command(request.write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    set_address(request.line % kAddresses + first * kSectorBytes);
    set_data_ptr(data_);
    set_data_length(length);
    set_streaming_width(length);
    set_byte_enable_ptr(has_gap ? enables_ : nullptr);
    set_byte_enable_length(has_gap ? length : 0);
    set_dmi_allowed(false);
    set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  }

  static DramRequest request_of(const tlm::tlm_generic_payload &payload) {
    unsigned offset = unsigned(payload.get_address() % kLineBytes), sectors = 0;
    const unsigned char *enables = payload.get_byte_enable_ptr();
    for (unsigned i = 0; i < payload.get_data_length(); i += kSectorBytes)
      if (!enables || enables[i]) sectors |= 1U << (offset + i) / kSectorBytes;
    return {payload.get_address() - offset, sectors, payload.is_write()};
  }

 private:
  static constexpr unsigned kSectorBytes = 32, kLineBytes = 128;
  static constexpr uint64_t kAddresses = uint64_t(1) << 44;
  unsigned char data_[kLineBytes] = {}, enables_[kLineBytes] = {};
};

/* The built-in DRAM model as a TLM-2.0 target. */
class DefaultMemory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<DefaultMemory> socket{"socket"};

  DefaultMemory(const sc_core::sc_module_name &name, const PlatformParts &parts)
      : sc_module(name), dram_(parts.dram), clock_(parts.clock_mhz) {
    socket.register_b_transport(this, &DefaultMemory::transport);
  }

 private:
  void transport(tlm::tlm_generic_payload &payload, sc_core::sc_time &delay) {
    uint64_t done =
        dram_->access(dram_, Transaction::request_of(payload), clock_.cycle_after(delay));
    delay = clock_.at(done) - sc_core::sc_time_stamp();
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  Dram *dram_;
  CoreClock clock_;
};
