// The report on one run. The data is its stats, with the kernels summed by name.
'use strict';

const {config, total, kernels} = data;
const detail = {
  states: [],
  spans: [],
  blocks: [],
  lines: [],
  ...data.detail
};
const SHOWN_LINES = 15;

const SHOWN_ROWS = 24;

const kernelOf = launch => data.shown_launches[launch]?.name ?? '';
const gridOf = launch => (data.shown_launches[launch]?.grid ?? [0]).reduce((a, b) => a * b);

const spans = detail.spans.map(
    ([warp, block, state, start, end]) => ({warp, block, state: detail.states[state], start, end}));
const blocks = detail.blocks.map(
    ([launch, block, sm, stolen, start, end]) => ({launch, block, sm, stolen, start, end}));

function spanBars(state) {
  const own = spans.filter(span => span.state === state);
  return {
    type: 'bar',
    orientation: 'h',
    name: plain(state),
    width: 0.8,
    hoverinfo: 'text',
    base: own.map(span => span.start),
    x: own.map(span => span.end - span.start),
    y: own.map(span => span.warp),
    marker: {color: STATE_COLOURS[state] || GREY},
    hovertext: own.map(
        span => plain(`warp ${span.warp}, block ${span.block}: ${state}, cycles ${span.start} to ${
            span.end}`)),
  };
}

function drawTimeline() {
  const warps = greatest(spans.map(span => span.warp)) + 1;
  const releases = spans.filter(span => span.state === 'barrier' && span.end < horizon);
  const ticks = {
    mode: 'markers',
    name: 'barrier released',
    hoverinfo: 'none',
    x: releases.map(span => span.end),
    y: releases.map(span => span.warp),
    marker: {symbol: 'line-ns-open', size: 7, color: '#1f2933'},
  };
  return {
    traces: [...detail.states.map(spanBars), ticks].filter(trace => trace.x.length),
    layout: {
      barmode: 'overlay',
      showlegend: true,
      height: 130 + Math.max(warps, 4) * 10,
      xaxis: {
        title: 'cycle',
        range: [spans.reduce((a, span) => Math.min(a, span.start), horizon), horizon]
      },
      yaxis: {title: 'warp', range: [warps - 0.5, -0.5], dtick: 8, showgrid: false},
    },
    rows: [['warp', 'block', 'state', 'start', 'end'], ...spans.map(Object.values)],
  };
}

// A colour scale with one step for each SM.
function smScale(count) {
  const colour = sm => `hsl(${Math.round(300 * sm / count)}, 55%, ${sm % 2 ? 68 : 52}%)`;
  return Array
      .from({length: count}, (_, sm) => [[sm / count, colour(sm)], [(sm + 1) / count, colour(sm)]])
      .flat();
}

// The edges of the map's columns: one for each block that is known in some launch, and one for
// each gap. Left to itself, plotly would stretch a cell over the blocks beside it.
function columnEdges(end) {
  const numbers = new Set([0, end, ...blocks.flatMap(({block}) => [block, block + 1])]);
  return [...numbers].sort((a, b) => a - b);
}

function drawBlocks() {
  const launches = [...new Set(blocks.map(each => each.launch))].sort((a, b) => a - b);
  const rowOf = new Map(launches.map((launch, row) => [launch, row]));
  const sms = Math.max(config.sms || 0, greatest(blocks.map(each => each.sm)) + 1);
  const end = greatest([...launches.map(gridOf), ...blocks.map(each => each.block + 1)]);
  const edges = columnEdges(end), columnOf = new Map(edges.map((block, i) => [block, i]));
  const z = launches.map(() => Array(edges.length - 1).fill(null));
  for (const {launch, block, sm} of blocks) z[rowOf.get(launch)][columnOf.get(block)] = sm;
  const stolen = blocks.filter(each => each.stolen);
  const map = {
    type: 'heatmap',
    x: edges.map(block => block - 0.5),
    y: Array.from({length: launches.length + 1}, (_, row) => row - 0.5),
    z,
    hoverongaps: false,
    zmin: -0.5,
    zmax: sms - 0.5,
    colorscale: smScale(sms),
    ygap: launches.length <= 40 ? 2 : 0,
    colorbar: {
      title: 'SM',
      thickness: 12,
      lenmode: 'pixels',
      len: 170,
      outlinewidth: 0,
      tickformat: 'd',
      dtick: Math.ceil(sms / 8),
    },
    hovertemplate: 'block %{x:d} on SM %{z}<extra></extra>',
  };
  const steals = {
    x: stolen.map(each => each.block),
    y: stolen.map(each => rowOf.get(each.launch)),
    mode: 'markers',
    name: 'stolen',
    hoverinfo: 'skip',
    showlegend: true,
    marker: {symbol: 'x-thin-open', size: 6, color: 'black'},
  };
  const yaxis =
      rowAxis(launches.map(i => isNarrow() ? `${i + 1}` : `${i + 1}  ${kernelOf(i)}`), 40);
  const step = Math.ceil(launches.length / SHOWN_ROWS), sparse = (_, row) => row % step === 0;
  return {
    traces: stolen.length ? [map, steals] : [map],
    layout: {
      height: 130 + 24 * Math.max(4, Math.min(launches.length, SHOWN_ROWS)),
      xaxis: {title: 'block', showgrid: false, range: [-0.5, end - 0.5], ...wholeTicks(end)},
      yaxis: {
        ...yaxis,
        title: 'launch',
        tickvals: yaxis.tickvals.filter(sparse),
        ticktext: yaxis.ticktext.filter(sparse)
      },
    },
    rows: [
      ['launch', 'kernel', 'block', 'sm', 'stolen', 'start', 'end'],
      ...blocks.map(({launch, ...rest}) => [launch + 1, kernelOf(launch), ...Object.values(rest)]),
    ],
  };
}

function blocksNote() {
  const all = sum(timed.map(([, sums]) => sums.timed_blocks));
  const note = 'A column of one colour is a block that stayed on its SM from launch to launch.';
  if (blocks.length >= all) return note;
  const steals = blocks.filter(each => each.stolen).length;
  return `${note} The stats keep ${grouped(blocks.length)} of ${grouped(all)} blocks` +
      (total.steals ? ` and ${grouped(steals)} of ${counted(total.steals, 'steal')}` : '') +
      '; the others are blank, and --detail keeps more.';
}

function drawLines() {
  const lines = detail.lines.slice(0, SHOWN_LINES);
  const states = Object.keys(lines[0].warp_cycles);
  return stackedBars({
    heading: 'line',
    states,
    unit: 'warp-cycles',
    isCode: true,
    labels: lines.map(
        line => `${line.file.split('/').pop()}:${line.line}  ${line.text || line.kernel}`),
    values: lines.map(line => states.map(state => line.warp_cycles[state])),
  });
}

const timed = Object.entries(kernels)
                  .filter(([, sums]) => sums.cycles)
                  .sort((a, b) => b[1].cycles - a[1].cycles);

function drawStalls() {
  const states = stallStates(Object.keys(total));
  return stackedBars({
    heading: 'kernel',
    labels: timed.map(([name]) => name),
    states: ['issued', ...states],
    values: timed.map(
        ([, sums]) => [sums.timed_instructions, ...states.map(state => sums[`stall_${state}`])]),
    unit: 'issue slots',
  });
}

function kernelRows() {
  const counters = [
    'launches', 'cycles', 'warp_instructions', 'l1_hits', 'l1_misses', 'steals',
    ...ownCounters(Object.keys(total))
  ];
  return [
    ['kernel', ...counters],
    ...Object.entries(kernels).map(([name, sums]) => [name, ...counters.map(key => sums[key])])
  ];
}

const horizon = greatest(spans.map(span => span.end));
const issued = sum(timed.map(([, sums]) => sums.timed_instructions));

// Everything that shaped the run. A key that has no wording here is shown as the option it was.
function settings() {
  const {
    gpu,
    warp_sched,
    block_sched,
    coherence,
    set,
    compiler,
    engine,
    sms,
    slots,
    clock_mhz,
    warp_rtl,
    block_rtl,
    gpu_keys,
    detail,
    nvcc_prepend_flags,
    nvcc_append_flags,
    ...options
  } = config;
  return [
    gpu,
    `${warp_sched} and ${block_sched}`,
    `${coherence} coherence`,
    ...set ?? [],
    [compiler, nvcc_prepend_flags, nvcc_append_flags].filter(Boolean).join(' '),
    `${engine} engine`,
    ...Object.entries(options).map(
        ([key, value]) => `--${key.replace(/_file$/, '').replace(/_/g, '-')} ${value}`),
  ];
}

function warnings() {
  const unfinished = sum(Object.values(kernels).map(sums => sums.unfinished));
  const cause = data.failure ??
      (data.status ? statusInWords(data.status) :
                     unfinished && `${counted(unfinished, 'launch', 'launches')} did not finish`);
  if (cause) add(main, 'p', `This run failed: ${cause}`, 'warning');
  if (data.sampling?.estimate) add(main, 'p', estimateInWords(data), 'warning');
  if (issued && issued < total.warp_instructions)
    add(main, 'p',
        `Cycles, IPC, hit rates and figures cover only the timed launches, which ran ${
            percent(issued, total.warp_instructions)} of the instructions.`);
}

heading((data.command ?? ['A run']).join(' '), settings().join('  ·  '));
warnings();
tiles([
  [data.sampling?.estimate ? 'cycles, estimated' : 'cycles', grouped(total.cycles)],
  ...total.launch_cycles ? [['of them launch overhead', grouped(total.launch_cycles)]] : [],
  ['warp instructions', grouped(total.warp_instructions)],
  ['IPC', total.cycles ? (issued / total.cycles).toFixed(2) : '–'],
  ['L1 hit rate', percent(total.l1_hits, total.l1_hits + total.l1_misses)],
  ['L2 hit rate', percent(total.l2_hits, total.l2_hits + total.l2_misses)],
  ['decisions checked', data.lockstep?.decisions ? grouped(data.lockstep.decisions) : '–'],
]);
if (hasStreams) showStreams();
if (spans.length)
  figure({
    id: 'timeline',
    title: 'The warps of SM 0',
    draw: drawTimeline,
    note: 'Drag to zoom in, and double-click to zoom out.' +
        (horizon < 0.9 * total.cycles ?
             ` It shows ${grouped(horizon)} of ${grouped(total.cycles)} cycles.` :
             ''),
  });
if (blocks.length)
  figure({
    id: 'blocks',
    title: 'Where each block ran',
    draw: drawBlocks,
    note: blocksNote(),
  });
if (detail.lines.length)
  figure({
    id: 'lines',
    title: 'The hottest source lines',
    draw: drawLines,
    note: 'Each warp counts at the line that it will run next, so a wait for a load counts ' +
        'where the value is used. Waits are sampled.',
  });
if (!data.detail)
  section(
      'Warps, blocks and source lines',
      'These stats have none: the run was not timed, or had --detail 0.');
if (timed.length)
  figure({
    id: 'stalls',
    title: 'Where the issue slots go',
    note: 'An unused slot is put down to its warp that came nearest to issuing.',
    draw: drawStalls,
  });
table('kernels', 'Kernels', kernelRows);
