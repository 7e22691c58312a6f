/* The top of the SystemC platform: the C model's thread, wired to the units and to a memory. The
 * host program is the master, so SystemC runs only while a kernel does. */
#include <tlm_utils/simple_initiator_socket.h>

#include <deque>

#include "tb/systemc/modules.hpp"

using namespace sc_core;

/* A unit, and the signals between it and the model. */
struct WiredUnit {
  sc_signal<bool> clock, stop;
  sc_signal<Inputs> in;
  sc_signal<Bundle<PortOut>> out;
  SchedulerUnit unit;

  WiredUnit(const std::string &name, const PlatformParts &parts, unsigned number)
      : unit(name.c_str(), parts, number) {
    unit.clock(clock);
    unit.in(in);
    unit.out(out);
    unit.stop(stop);
  }
};

struct Platform : sc_module {
  tlm_utils::simple_initiator_socket<Platform> socket{"socket"};
  PlatformParts parts;
  CoreClock clock;
  std::deque<WiredUnit> units;
  Transaction transaction;
  sc_event job_posted;
  void (*job)(void *) = nullptr;
  void *job_context = nullptr;
  std::string failure;

  SC_HAS_PROCESS(Platform);
  Platform(const sc_module_name &name, const PlatformParts &given)
      : sc_module(name), parts(given), clock(given.clock_mhz) {
    for (unsigned sm = 0; sm < parts.sms; sm++)
      units.emplace_back("warp_scheduler_" + std::to_string(sm), parts, sm);
    units.emplace_back("dispatcher", parts, parts.sms);
    SC_THREAD(model_thread);
    set_stack_size(16 << 20);
    sensitive << job_posted;
    dont_initialize();
  }

  void bind_memory() {
    auto make_memory = reinterpret_cast<tlm::tlm_target_socket<> *(*)()>(parts.make_memory);
    auto *target = make_memory ? make_memory() : &(new DefaultMemory("dram", parts))->socket;
    if (!target) throw std::runtime_error("heddle_memory() returned no socket");
    socket.bind(*target);
  }

  void model_thread() {
    for (;; wait()) {
      job(job_context);
      job = nullptr;
      sc_pause();
    }
  }

  void run(void (*new_job)(void *), void *context) {
    job = new_job;
    job_context = context;
    job_posted.notify(SC_ZERO_TIME);
    sc_start();
    if (job) throw std::runtime_error("the memory never answered, or stopped the simulation");
  }

  /* A memory that waits inside b_transport can leave SystemC's time ahead of the model's. */
  sc_time delay_until(uint64_t cycle) const {
    return std::max(clock.at(cycle), sc_time_stamp()) - sc_time_stamp();
  }

  bool step(WiredUnit &wired, uint64_t cycle, const PortIn *in, PortOut *out) {
    sc_time delay = delay_until(cycle);
    if (delay != SC_ZERO_TIME) wait(delay);
    wired.in.write(in);
    wired.clock.write(true);
    wait(SC_ZERO_TIME); /* the edge */
    wired.clock.write(false);
    wait(SC_ZERO_TIME); /* its outputs */
    *out = wired.out.read().pins;
    return !wired.stop.read() && failure.empty();
  }

  uint64_t access(DramRequest request, uint64_t cycle) {
    sc_time delay = delay_until(cycle);
    transaction.describe(request);
    socket->b_transport(transaction, delay);
    if (transaction.is_response_error())
      throw std::runtime_error("the memory answered " + transaction.get_response_string() +
                               " for address " + std::to_string(transaction.get_address()));
    return clock.cycle_after(delay);
  }

  /* No exception may pass through the C model. */
  template <typename Work>
  void guard(Work work) {
    try {
      if (failure.empty()) work();
    } catch (const std::exception &exception) {
      failure = exception.what();
    }
  }
};

/* SystemC would display its reports on stdout, which is the CUDA program's. */
static void report_on_stderr(const sc_report &report, const sc_actions &actions) {
  if (actions & SC_DISPLAY) std::cerr << sc_report_compose_message(report) << '\n';
  sc_report_handler::default_handler(report, actions & ~sc_actions(SC_DISPLAY));
}

static Platform *create(const PlatformParts *parts) {
  sc_report_handler::set_handler(report_on_stderr);
  auto *platform = new Platform("gpu", *parts);
  platform->guard([&] { platform->bind_memory(); });
  return platform;
}

static void run(Platform *platform, void (*job)(void *), void *context) {
  platform->guard([&] { platform->run(job, context); });
}

static bool step(Platform *platform, unsigned unit, uint64_t cycle, const PortIn *in,
                 PortOut *out) {
  return platform->step(platform->units[unit], cycle, in, out);
}

static uint64_t access(Platform *platform, DramRequest request, uint64_t cycle) {
  uint64_t done = cycle;
  platform->guard([&] { done = platform->access(request, cycle); });
  return done;
}

static const char *failure(const Platform *platform) {
  return platform->failure.empty() ? nullptr : platform->failure.c_str();
}

extern "C" const Bridge heddle_bridge = {create, run, step, access, failure};

/* libsystemc's own main() refers to this. Neither ever runs. */
int sc_main(int, char **) { return EXIT_FAILURE; }
