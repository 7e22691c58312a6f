// Where the difference between two runs comes from. data.legend and a run's profile are as
// profile.h says.
'use strict';

const COMPARED_KERNELS = 12, COMPARED_LINES = 12;

const signed = number => (number < 0 ? '−' : '+') + grouped(Math.abs(number));
const spaced = name => name.replace(/_/g, ' ');
const magnitude = numbers => sum(numbers.map(Math.abs));
const minus = (after, before) => after.map((value, i) => value - before[i]);

const slotStates = () => stallStates(data.legend.counters);
const kernelStates = () => ['issued', ...slotStates(), 'launch'];

function unpack(profile) {
  const {counters, states} = data.legend, texts = [];
  for (const [text, index] of Object.entries(data.legend.texts)) texts[index] = text;
  const named = values => Object.fromEntries(counters.map((name, i) => [name, values[i]]));
  return {
    ...profile,
    kernels: new Map(profile.kernels.map(([name, ...values]) => [texts[name], named(values)])),
    lines: new Map(profile.lines.map(
        ([kernel, place, ...cycles]) =>
            [`${kernel} ${place}`, {kernel: texts[kernel], place: texts[place], cycles}])),
    noLine: profile.is_cut ? null : {cycles: states.map(() => 0)},
  };
}

// A kernel's cycles, shared out as its issue slots were spent. So their changes add up to its own.
function cyclesByState(kernel) {
  if (!kernel?.cycles) return kernelStates().map(() => 0);
  const slots = [kernel.timed_instructions, ...slotStates().map(state => kernel[`stall_${state}`])];
  const each = (kernel.cycles - kernel.launch_cycles) / (sum(slots) || 1);
  return [...slots.map(count => count * each), kernel.launch_cycles];
}

// Each is {label, changes}, with the largest first.
const largestFirst = rows => rows.sort((a, b) => magnitude(b.changes) - magnitude(a.changes));
const keysOfBoth = (a, b) => [...new Set([...a.keys(), ...b.keys()])];

function kernelChanges(before, after) {
  return largestFirst(keysOfBoth(before.kernels, after.kernels).map(label => ({
    label,
    changes: minus(cyclesByState(after.kernels.get(label)), cyclesByState(before.kernels.get(label))),
  })));
}

// A line that is not among a run's hottest has no figure there, and is left out.
function lineChanges(before, after) {
  const rows = keysOfBoth(before.lines, after.lines).map(key => {
    const [old, now] = [before, after].map(run => run.lines.get(key) ?? run.noLine);
    const {kernel, place} = before.lines.get(key) ?? after.lines.get(key);
    const label = before.kernels.size > 1 ? `${shorten(kernel, 16)}  ${place}` : place;
    return old && now && {label, changes: minus(now.cycles, old.cycles)};
  });
  return largestFirst(rows.filter(Boolean));
}

const columnSums = (rows, states) =>
    indices(states).map(column => sum(rows.map(({changes}) => changes[column])));

// Savings go left and losses right, and a mark shows what is left of both.
function drawChanges({heading, rows, states, unit, isCode}) {
  const labels = rows.map(({label}) => label);
  const used = indices(states).filter(column => rows.some(({changes}) => changes[column]));
  const pieces = column => ({
    type: 'bar',
    orientation: 'h',
    name: plain(spaced(states[column])),
    x: rows.map(({changes}) => changes[column]),
    y: indices(rows),
    marker: {color: STATE_COLOURS[states[column]] || GREY},
    hovertext: rows.map(
        ({label, changes}) => plain(`${label}: ${signed(changes[column])} ${states[column]}`)),
    hoverinfo: 'text',
  });
  const net = {
    mode: 'markers',
    name: 'in all',
    x: rows.map(({changes}) => sum(changes)),
    y: indices(rows),
    marker: {symbol: 'diamond', size: 9, color: '#1f2933', line: {color: 'white', width: 1}},
    hovertext: rows.map(({label, changes}) => plain(`${label}: ${signed(sum(changes))} in all`)),
    hoverinfo: 'text',
  };
  const xaxis = {title: unit, zeroline: true, zerolinecolor: GREY};
  return {
    traces: [...used.map(pieces), net],
    layout: {barmode: 'relative', showlegend: true, height: 100, xaxis},
    bands: {labels, height: 26, isCode},
    rows: [[heading, ...states], ...rows.map(({label, changes}) => [label, ...changes])],
  };
}

function drawKernelChanges(before, after) {
  const states = kernelStates(), all = kernelChanges(before, after);
  const rows = all.slice(0, COMPARED_KERNELS), rest = all.slice(COMPARED_KERNELS);
  if (rest.length) rows.push({label: counted(rest.length, 'other'), changes: columnSums(rest, states)});
  if (all.length > 1) rows.unshift({label: 'all kernels', changes: columnSums(all, states)});
  return drawChanges({heading: 'kernel', rows, states, unit: 'change in cycles'});
}

function counterRows(before, after) {
  const counters = data.legend.counters.filter(name => !name.startsWith('stall_'));
  const rows = kernelChanges(before, after).flatMap(({label}) => counters.map(name => {
    const [old, now] = [before, after].map(run => run.kernels.get(label)?.[name] ?? 0);
    return [label, spaced(name), old, now, now - old, 100 * (now - old) / old];
  }));
  return [
    ['kernel', 'counter', 'before', 'after', 'change', 'change, %'], ...rows.filter(row => row[4])
  ];
}

function changeInWords(before, after) {
  const change = after.cycles - before.cycles, states = kernelStates();
  const changes = columnSums(kernelChanges(before, after), states);
  const largest = indices(states)
                      .filter(state => Math.abs(changes[state]) >= Math.max(1, magnitude(changes) / 20))
                      .sort((a, b) => Math.abs(changes[b]) - Math.abs(changes[a]))
                      .map(state => `${states[state]} ${signed(changes[state])}`);
  const cause = before.is_estimate || after.is_estimate ? 'Sampling corrects only the total' : 'Kernels overlap';
  return `From ${grouped(before.cycles)} cycles to ${grouped(after.cycles)}: ${signed(change)}.` +
      (largest.length ? ` By what the issue slots did: ${largest.join(', ')}.` : '') +
      (Math.abs(sum(changes) - change) > 1 ? ` ${cause}, so these do not add up to it.` : '');
}

// `menus` has [title, choices, first choice] for each. `pick` takes what they have chosen, and gives
// {before, after, verdict}: two profiles, which may be absent, and words on whether they differ.
function compareRuns(menus, pick) {
  const box = section('Where the difference comes from'), controls = add(box, 'p', '', 'menus');
  const words = add(box, 'p'), verdict = add(add(box, 'p'), 'b');
  const selects = menus.map(([title, choices, first]) => {
    const select = add(add(controls, 'label', `${title} `), 'select');
    for (const choice of choices) add(select, 'option', choice);
    return Object.assign(select, {selectedIndex: first, name: title});
  });
  let pair;
  const choose = () => {
    const picked = pick(...selects.map(select => select.selectedIndex));
    const isWhole = picked.before && picked.after, nothing = {kernels: [], lines: []};
    pair = (isWhole ? [picked.before, picked.after] : [nothing, nothing]).map(unpack);
    words.textContent = isWhole ? changeInWords(...pair) :
                                  'One of these runs failed, or its stats are not in this page.';
    verdict.textContent = isWhole ? picked.verdict : '';
  };
  choose();
  const redraws = [
    figure({
      id: 'kernel-changes',
      title: 'The difference, by kernel and stall',
      note: 'Cycles saved go left. A slot that stalls for another reason than before shows on both sides.',
      draw: () => drawKernelChanges(...pair),
    }),
    figure({
      id: 'line-changes',
      title: 'The difference, by source line',
      note: 'Of the lines that are among the hottest in both runs. A wait for a load counts where ' +
          'the value is used.',
      draw: () => drawChanges({
        heading: 'line',
        rows: lineChanges(...pair).slice(0, COMPARED_LINES),
        states: data.legend.states,
        unit: 'change in warp-cycles',
        isCode: true,
      }),
    }),
    table(
        'counter-changes', 'The difference in misses and waits', () => counterRows(...pair),
        {'change, %': 1}),
  ];
  for (const select of selects)
    select.onchange = () => [choose, ...redraws].forEach(redraw => redraw());
}
