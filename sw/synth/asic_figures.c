#include "sw/synth/asic_figures.h"

#include <math.h>
#include <string.h>

#include "sw/synth/census.h"
#include "sw/synth/layout/routed.h"
#include "sw/synth/result.h"
#include "sw/synth/scaling.h"

static void put_name(json_t *object, const char *key, const Instance *instance) {
  char *name = instance_rtl_name(instance);
  result_put_text(object, key, name);
  free(name);
}

static void put_timing(json_t *object, const Timing *timing) {
  double period = timing->worst.period;
  result_put(object, "delay_ns", period, 3);
  result_put(object, "fo4", period / timing->netlist->library->yardsticks.fo4_ns, 1);
  result_put(object, "fmax_mhz", 1e3 / period, 1);
  put_name(object, "path_from", timing_start(timing));
  put_name(object, "path_to", timing->worst.instance);
}

static json_t *module_row(const char *module, const char *top) {
  json_t *row = json_object();
  result_put_text(row, "name", strcmp(module, "unit") ? module : top);
  return row;
}

/* Divides `total` as the modules' areas are in `parts`. */
static json_t *list_modules(const Netlist *parts, double total, const char *top) {
  json_t *areas = json_object(), *copies = json_object(), *rows = json_array(), *area;
  struct {
    const char *key;
    double value;
  } *by_copy = NULL;
  FOR_EACH_INSTANCE(instance, parts) {
    double sum = hmget(by_copy, instance->module);
    if (!instance->is_port) hmput(by_copy, instance->module, sum + instance->cell->area);
  }
  for (size_t i = 0; i < hmlenu(by_copy); i++) tally(areas, by_copy[i].key, by_copy[i].value);
  for (size_t i = 0; i < shlenu(parts->modules); i++) tally(copies, parts->modules[i].value, 1);
  double scale = total / netlist_cell_area(parts);
  const char *name;
  json_object_foreach(areas, name, area) {
    json_t *row = module_row(name, top);
    result_put(row, "instances", json_number_value(json_object_get(copies, name)), 0);
    result_put(row, "area_um2", scale * json_number_value(area), 3);
    result_insert(rows, row, "area_um2");
  }
  hmfree(by_copy);
  json_decref(areas);
  json_decref(copies);
  return rows;
}

void put_cell_figures(json_t *result, const Timing *timing, const Netlist *parts, const char *top) {
  const Yardsticks *yardsticks = &timing->netlist->library->yardsticks;
  double area = netlist_cell_area(timing->netlist);
  result_put(result, "area_um2", area, 6);
  result_put(result, "gate_equivalents", area / yardsticks->area_um2, 0);
  json_object_set_new(result, "modules", list_modules(parts, area, top));
  result_put(result, "flip_flops", (double)netlist_count(timing->netlist, ROLE_FLIP_FLOP), 0);
  result_put(result, "fo4_ns", yardsticks->fo4_ns, 4);
  put_timing(result, timing);
}

/* RAMs of one shape make one row, under the first one's name. */
static json_t *list_rams(const Netlist *netlist) {
  json_t *rows = json_array();
  const Ram *end = netlist->rams + arrlen(netlist->rams);
  for (const Ram *ram = netlist->rams; ram < end; ram++) {
    unsigned copies = 0;
    for (const Ram *other = netlist->rams; other < end; other++) {
      if (memcmp(&other->shape, &ram->shape, sizeof ram->shape) != 0) continue;
      if (other < ram) break;
      copies++;
    }
    if (!copies) continue;
    json_t *row = json_pack("{si si si si si}", "copies", copies, "words", ram->shape.words, "bits",
                            ram->shape.bits, "read_ports", ram->shape.read_ports, "write_ports",
                            ram->shape.write_ports);
    result_put_text(row, "name", ram->name);
    result_put(row, "area_um2", copies * ram->cost.area_um2, 3);
    result_put(row, "access_ns", ram->cost.access_ns, 3);
    result_insert(rows, row, "area_um2");
  }
  return rows;
}

static void put_clock_tree(json_t *object, const Layout *layout) {
  const Netlist *netlist = &layout->netlist;
  double gated = 0;
  FOR_EACH_INSTANCE(instance, netlist) {
    gated += instance->role == ROLE_FLIP_FLOP && instance->gate != NO_INSTANCE;
  }
  result_put(object, "flip_flops", (double)netlist_count(netlist, ROLE_FLIP_FLOP), 0);
  result_put(object, "gated_flip_flops", gated, 0);
  result_put(object, "clock_gates", (double)netlist_count(netlist, ROLE_CLOCK_GATE), 0);
  result_put(object, "clock_buffers", (double)netlist_count(netlist, ROLE_CLOCK_BUFFER), 0);
  result_put(object, "clock_area_um2",
             netlist_area(netlist, ROLE_CLOCK_GATE) + netlist_area(netlist, ROLE_CLOCK_BUFFER), 3);
  result_put(object, "clock_latency_ns", layout->clock_latency_ns, 3);
}

static json_t *describe_wire_model(const Netlist *netlist) {
  WireEvidence evidence = wire_evidence();
  size_t cells = arrlenu(netlist->instances);
  json_t *model =
      json_pack("{si si si sb sb}", "held_out_designs", evidence.held_out, "fewest_cells",
                evidence.fewest_cells, "most_cells", evidence.most_cells, "within_sizes",
                cells >= evidence.fewest_cells && cells <= evidence.most_cells, "same_library",
                wires_are_calibrated_for(netlist->library));
  result_put(model, "area_error", evidence.area_error, 3);
  result_put(model, "delay_error", evidence.delay_error, 3);
  return model;
}

void put_layout_figures(json_t *result, const Layout *layout) {
  const Netlist *netlist = &layout->netlist;
  json_t *object = json_object();
  result_put(object, "area_um2", layout_area(layout), 3);
  put_timing(object, &layout->timing);
  result_put(object, "cells", (double)arrlenu(netlist->instances), 0);
  result_put(object, "wire_mm", wires_length_um(netlist) / 1e3, 2);
  put_clock_tree(object, layout);
  result_put(object, "ram_area_um2", netlist_ram_area(netlist), 3);
  json_object_set_new(object, "rams", list_rams(netlist));
  json_object_set_new(object, "wire_model", describe_wire_model(netlist));
  json_object_set_new(result, "layout", object);
}

/* `mw_per_pj` is for an energy over the whole run. */
static double put_energy(json_t *object, Energy energy, double mw_per_pj) {
  double total = (energy.dynamic_pj + energy.clock_pj) * mw_per_pj + energy.leakage_nw / 1e6;
  result_put(object, "dynamic_mw", energy.dynamic_pj * mw_per_pj, 6);
  result_put(object, "clock_mw", energy.clock_pj * mw_per_pj, 6);
  result_put(object, "leakage_mw", energy.leakage_nw / 1e6, 9);
  return total;
}

void put_power_figures(json_t *result, const Power *power, const GpuConfig *gpu, const char *top) {
  double mw_per_pj = gpu->gpu_clock_mhz / 1e3 / (double)power->cycles;
  double decisions = (double)power->played.decisions;
  json_t *object = json_pack("{si sI sb sI}", "clock_mhz", gpu->gpu_clock_mhz, "cycles",
                             (json_int_t)power->cycles, "whole_run", !power->played.is_cut,
                             "decisions", (json_int_t)power->played.decisions);
  double total = put_energy(object, power->total, mw_per_pj);
  if (decisions) result_put(object, "decision_pj", total / mw_per_pj / decisions, 4);
  json_t *rows = json_array();
  for (size_t i = 0; i < shlenu(power->modules); i++) {
    json_t *row = module_row(power->modules[i].key, top);
    result_put(row, "power_mw", put_energy(row, power->modules[i].value, mw_per_pj), 6);
    result_insert(rows, row, "power_mw");
  }
  json_object_set_new(object, "modules", rows);
  result_put(result, "power_mw", total, 6);
  json_object_set_new(result, "power", object);
}

static json_t *scale(const json_t *result, const Yardsticks *from, const GpuConfig *gpu) {
  Yardsticks to = yardsticks_at(gpu->process_node_nm);
  json_t *scaled = json_pack("{si}", "node_nm", gpu->process_node_nm);
  double area = json_number_at(result, "layout.area_um2") * to.area_um2 / from->area_um2;
  result_put(scaled, "area_um2", area, 3);
  if (gpu->process_sm_um2) result_put(scaled, "sm_share", area / gpu->process_sm_um2, 8);
  result_put(scaled, "fmax_mhz", 1e3 / (json_number_at(result, "layout.fo4") * to.fo4_ns), 0);
  if (!json_object_get(result, "power")) return scaled;
  double power =
      to.energy_pj / from->energy_pj *
      (json_number_at(result, "power.dynamic_mw") + json_number_at(result, "power.clock_mw"));
  result_put(scaled, "power_mw", power, 6);
  if (json_at(result, "power.decision_pj"))
    result_put(
        scaled, "decision_pj",
        json_number_at(result, "power.decision_pj") * power / json_number_at(result, "power_mw"),
        6);
  return scaled;
}

void put_process_figures(json_t *result, const CellLibrary *library, const GpuConfig *gpu) {
  double cycle = gpu->process_cycle_fo4;
  if (gpu->process_node_nm) {
    json_object_set_new(result, "scaled", scale(result, &library->yardsticks, gpu));
    if (!cycle) cycle = 1e3 / gpu->gpu_clock_mhz / yardsticks_at(gpu->process_node_nm).fo4_ns;
  }
  if (!cycle) return;
  result_put(result, "cycle_fo4", cycle, 1);
  json_object_set_new(
      result, "meets_clock",
      json_boolean(json_number_at(result, "layout.fo4") <= json_number_at(result, "cycle_fo4")));
}
