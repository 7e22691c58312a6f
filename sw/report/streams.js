// A run's kernels and copies by stream. Stats from before streams have no such keys, and no figure.
'use strict';

const SHOWN_PASSAGES = 200;

const launchPassages = Object.values(data.shown_launches ?? {}).filter(each => 'stream' in each);
const passages = [
  ...launchPassages, ...(data.copies ?? []).map(copy => ({...copy, name: 'copy or fill'}))
].sort((a, b) => a.ready - b.ready);
const hasStreams = data.streams?.most_kernels > 1 || passages.some(each => each.stream);

// What overlaps within a stream, as in a graph, takes further rows.
function streamRows() {
  const streams = new Map();
  for (const each of passages) {
    if (!streams.has(each.stream)) streams.set(each.stream, {priority: each.priority, ends: []});
    const {ends} = streams.get(each.stream), free = ends.findIndex(end => end <= each.ready);
    each.lane = free < 0 ? ends.length : free;
    ends[each.lane] = each.end;
  }
  const labels = [], firstRow = new Map();
  for (const [number, {priority, ends}] of [...streams].sort((a, b) => a[0] - b[0])) {
    firstRow.set(number, labels.length);
    const label = `stream ${number}` + (priority ? `, priority ${priority}` : '');
    for (let lane = 0; lane < ends.length; lane++) labels.push(lane ? '' : label);
  }
  return {labels, rowOf: each => firstRow.get(each.stream) + each.lane};
}

const passageRows = list => [
    ['launch', 'kernel', 'stream', 'priority', 'ready', 'wait', 'start', 'end', 'slow-down'],
    ...list.map(
        each =>
            [each.launch ?? NaN, each.name, each.stream, each.priority, each.ready,
             each.start - each.ready, each.start, each.end, each.slowdown ?? NaN]),
];

function drawStreams() {
  const {labels, rowOf} = streamRows();
  const describe = each => plain(
      `${each.name}: waited ${grouped(each.start - each.ready)} cycles, ran ${
          grouped(each.start)} to ${grouped(each.end)}` +
      (each.slowdown ? `, ${each.slowdown.toFixed(2)} times as long as alone` : ''));
  const bars = (name, color, list, from, to) => ({
    type: 'bar',
    orientation: 'h',
    name: plain(name),
    width: 0.7,
    hoverinfo: 'text',
    base: list.map(each => each[from]),
    x: list.map(each => each[to] - each[from]),
    y: list.map(rowOf),
    marker: {color},
    hovertext: list.map(describe),
  });
  const names = [...new Set(passages.map(each => each.name))];
  const running = names.map(
      (name, i) => bars(
          name, SERIES_COLOURS[i % SERIES_COLOURS.length],
          passages.filter(each => each.name === name), 'start', 'end'));
  return {
    traces: [bars('waiting', '#d5dae0', passages, 'ready', 'start'), ...running],
    layout: {
      barmode: 'overlay',
      showlegend: true,
      height: 130 + 28 * Math.min(labels.length, 30),
      xaxis: {title: 'cycle'},
      yaxis: rowAxis(labels, 40),
    },
    rows: passageRows(passages),
  };
}

function showStreams() {
  const {throughput, urgent_wait, held_kernels} = data.streams;
  const notes = [
    'A kernel waits for its launch, and then for room.',
    throughput && `Throughput is ${throughput.toFixed(2)} times that of one kernel at a time.`,
    urgent_wait && `The most urgent kernels waited up to ${grouped(urgent_wait)} cycles.`,
    held_kernels && 'The dispatcher takes one kernel at a time.',
  ];
  figure({
    id: 'streams',
    title: 'The streams',
    draw: drawStreams,
    note: notes.filter(Boolean).join(' ')
  });
  const shown = launchPassages.slice(0, SHOWN_PASSAGES);
  table(
      'launches',
      shown.length < launchPassages.length ? `The first ${shown.length} launches` : 'Launches',
      () => passageRows(shown), {'slow-down': 2});
}
