/* What turns the default GPU's SM into one with sub-cores, in round numbers. */
#pragma once

static const char *const sub_core_settings[] = {"sm.slots=4",
                                                "sm.sub_cores=yes",
                                                "sm.pipeline_cycles=0",
                                                "sm.guard_cycles=8",
                                                "sm.turnaround_cycles=100",
                                                "gpu.launch_cycles=1000",
                                                "fetch.per_slot=yes",
                                                "fetch.width=1",
                                                "fetch.buffer=3",
                                                "fetch.prefetch_lines=8",
                                                "fetch.cache_sets=64",
                                                "branch.cycles=5",
                                                "branch.taken_cycles=12",
                                                "barrier.cycles=20",
                                                "lsu.queue=5",
                                                "lsu.interval=4",
                                                "latency.simple=4",
                                                "interval.simple=2",
                                                "interval.int_add=2",
                                                "interval.f32_add=2"};
