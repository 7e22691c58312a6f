// The report on a sweep. data.runs[program][variant] is null, or has the cells of its row in
// results.csv and its speed-up over variant 0. The means are over the programs in `comparable`.
'use strict';

const {programs, variants, runs, columns, means, comparable} = data;
const baseline = variants[0];
const columnOf = new Map(columns.map((name, index) => [name.toLowerCase(), index]));
const colourOf = variant => variant ? SERIES_COLOURS[(variant - 1) % SERIES_COLOURS.length] : GREY;

// NaN where the run or the cell is missing.
const cell = (run, name) => parseFloat(run?.cells[columnOf.get(name)]);
const words = (run, name) => run.cells[columnOf.get(name)] ?? '';
const succeeded = run => cell(run, 'status') === 0;
const speedup = (program, variant) => runs[program][variant]?.speedup ?? null;

const rankedBy = values =>
    indices(variants).filter(variant => values[variant]).sort((a, b) => values[b] - values[a]);
const ranked = rankedBy(means);
const shortNames = distinctLabels(variants, 40);

const lineAtOne = {
  type: 'line',
  x0: 1,
  x1: 1,
  yref: 'paper',
  y0: 0,
  y1: 1,
  line: {color: GREY, width: 1, dash: 'dot'},
};

// A range of speed-ups with a margin. It holds 0.95 to 1.05, so that a trifle looks like one.
function speedupRange(values, margin) {
  const low = values.reduce((a, b) => Math.min(a, b), 0.95);
  const high = values.reduce((a, b) => Math.max(a, b), 1.05);
  return [low - margin * (high - low), high + margin * (high - low)];
}

// The bars start from 1: gains go right, and losses left.
function drawMeans(means, order = ranked) {
  const values = order.map(variant => means[variant]);
  return {
    traces: [{
      type: 'bar',
      orientation: 'h',
      base: 1,
      x: values.map(value => value - 1),
      y: indices(order),
      hoverinfo: 'none',
      marker: {color: order.map(colourOf)},
      text: order.map(variant => ` ${means[variant].toFixed(3)}× `),
      textposition: 'outside',
      cliponaxis: false,
    }],
    layout: {
      height: 80,
      shapes: [{...lineAtOne, layer: 'below'}],
      xaxis: {
        title: 'geometric mean of the speed-ups',
        range: speedupRange(values, isNarrow() ? 0.35 : 0.16)
      },
    },
    bands: {labels: order.map(variant => variants[variant]), height: 26},
    rows: [
      ['variant', 'geometric_mean', 'programs'],
      ...order.map(variant => [variants[variant], means[variant], comparable.length])
    ],
  };
}

function speedupText(program, variant) {
  return `${plain(programs[program])}, ${plain(variants[variant])}: ` +
      `${speedup(program, variant)?.toFixed(3) ?? 'no result'}`;
}

// Each variant's dots sit a little lower in a program's row than the last one's.
function speedupDots() {
  return indices(variants).slice(1).map(
      variant => ({
        type: 'scatter',
        mode: 'markers',
        name: plain(shortNames[variant]),
        x: indices(programs).map(program => speedup(program, variant)),
        y: indices(programs).map(
            program => program + (isNarrow() ? 0.4 : 0.7) * (variant / variants.length - 0.5)),
        marker: {color: colourOf(variant), size: 9, line: {color: 'white', width: 0.5}},
        hovertext: indices(programs).map(program => speedupText(program, variant)),
        hoverinfo: 'text',
      }));
}

function speedupGrid() {
  const grid = value => indices(programs).map(row => indices(variants).map(col => value(row, col)));
  return [{
    type: 'heatmap',
    z: grid(speedup),
    hovertext: grid(speedupText),
    hoverinfo: 'text',
    zmid: 1,
    colorscale: [[0, '#c9405a'], [0.5, '#f7f7f7'], [1, '#2a6fbb']],
    xgap: 1,
    ygap: 1,
  }];
}

function drawSpeedups() {
  const fitsDots = variants.length <= SERIES_COLOURS.length + 1;
  const band = row => ({
    type: 'rect',
    layer: 'below',
    xref: 'paper',
    x0: 0,
    x1: 1,
    y0: row - 0.5,
    y1: row + 0.5,
    fillcolor: 'rgba(123, 135, 148, 0.08)',
    line: {width: 0},
  });
  const bands = indices(programs).filter(row => row % 2 === 0).map(band);
  const values = runs.flat().map(run => run?.speedup).filter(Boolean);
  const isWide = values.some(value => value > 2 || value < 0.5);
  const logarithmic = {type: 'log', tickvals: [0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20]};
  const xaxis = {title: 'speed-up', ...isWide ? logarithmic : {range: speedupRange(values, 0.03)}};
  const layout = fitsDots ?
      {shapes: [...isNarrow() ? [] : bands, lineAtOne], xaxis, showlegend: true} :
      {xaxis: {...rowAxis(variants, 24), range: null}};
  const rowHeight = fitsDots ? 14 + 4 * variants.length : 18;
  return {
    traces: fitsDots ? speedupDots() : speedupGrid(),
    layout: {...layout, height: 140},
    bands: {labels: programs, height: rowHeight},
    rows: [
      ['program', ...variants],
      ...programs.map((name, row) => [name, ...indices(variants).map(col => speedup(row, col))])
    ],
  };
}

// A run's issue slots by state, from `issued` on. Only its stats say how many instructions were
// timed.
const states = stallStates([...columnOf.keys()]);
const slotsOf = run => [run.issued, ...states.map(state => cell(run, `stall_${state}`))];
const hasSlots = comparable.every(row => ranked.every(variant => sum(slotsOf(runs[row][variant]))));

// The shares of a run's cycles: those states, and then launch overhead.
function sharesOf(run) {
  const slots = slotsOf(run), launch = cell(run, 'launch_cycles') / cell(run, 'cycles') || 0;
  return [...slots.map(count => (1 - launch) * count / sum(slots)), launch];
}

// A bar's length is the run's time, so that GPUs with more slots compare fairly.
function drawStalls(choice) {
  const chosen = choice ? [comparable[choice - 1]] : comparable;
  const shown = [...ranked].sort((a, b) => a - b);
  const values = shown.map(variant => {
    const shares = chosen.map(program => sharesOf(runs[program][variant]));
    const length = 100 / (choice ? speedup(chosen[0], variant) : means[variant]);
    return indices(shares[0]).map(
        state => length * sum(shares.map(row => row[state])) / shares.length);
  });
  return stackedBars({
    heading: 'variant',
    areRivals: true,
    labels: shown.map(variant => variants[variant]),
    values,
    states: ['issued', ...states, 'launch'],
    unit: `${lengthUnit}, as % of the baseline's`,
  });
}

const pointNames = () => isNarrow() ? distinctLabels(variants, 14) : shortNames;

// For each point, the first side on which its label is clear of the points and the earlier labels.
// Sizes are estimates, in pixels.
function labelSides(points, names, xRange, yRange) {
  const scale = (value, [low, high], size) => size * (value - low) / (high - low);
  const centres =
      points.map(({x, y}) => [scale(x, xRange, plotWidth() - 88), scale(y, yRange, 320)]);
  const taken = centres.map(([x, y]) => ({x, y, width: 14}));
  const meets = (a, b) => Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < 14;
  return centres.map(([x, y], i) => {
    const width = CHARACTER * names[points[i].variant].length;
    const places = [
      {side: 'top center', x, y: y + 16, width},
      {side: 'bottom center', x, y: y - 16, width},
      {side: 'middle right', x: x + 9 + width / 2, y, width},
      {side: 'middle left', x: x - 9 - width / 2, y, width},
    ];
    const place = places.find(each => !taken.some(other => meets(each, other))) ?? places[0];
    taken.push(place);
    return place.side;
  });
}

// `costOf(variant)` is a cost such as area. A variant is on the front if none is cheaper and
// faster.
function drawCost(name, costOf) {
  const points = ranked.map(variant => ({variant, x: costOf(variant), y: means[variant]}))
                     .filter(point => point.x > 0)
                     .sort((a, b) => a.x - b.x || b.y - a.y);
  const names = pointNames();
  const front = points.filter((point, i) => points.slice(0, i).every(other => other.y < point.y));
  const coordinates = list => ({x: list.map(point => point.x), y: list.map(point => point.y)});
  const least = points[0]?.x, most = points.at(-1)?.x, margin = 0.08 * (most - least) + 0.01 * most;
  const xRange = [least - margin, most + margin], yRange = speedupRange(coordinates(points).y, 0.1);
  return {
    traces: [
      {
        ...coordinates(front),
        mode: 'lines',
        hoverinfo: 'none',
        line: {color: '#b8c0c9', shape: 'hv'}
      },
      {
        ...coordinates(points),
        mode: 'markers+text',
        textposition: labelSides(points, names, xRange, yRange),
        cliponaxis: false,
        text: points.map(point => plain(names[point.variant])),
        textfont: {color: points.map(point => colourOf(point.variant))},
        hoverinfo: 'x+y+text',
        marker: {
          color: points.map(point => colourOf(point.variant)),
          size: 13,
          line: {width: 2},
          symbol: points.map(point => front.includes(point) ? 'circle' : 'circle-open'),
        },
      },
    ],
    layout: {
      height: 400,
      showlegend: false,
      xaxis: {title: name, range: xRange},
      yaxis: {title: 'geometric mean speed-up', range: yRange},
    },
    rows: [
      ['variant', name, 'geometric_mean'],
      ...points.map(point => [variants[point.variant], point.x, point.y])
    ],
  };
}

// The columns that no variant has are left out.
function priceTable(prices) {
  const percentOf = share => share && 100 * share;
  const shown = [
    ['speed-up', 3, (_, variant) => means[variant]],
    ['if it sets the clock', 3, price => price.speedup_in_time],
    ['area (mm²)', 3, price => price.area_mm2],
    ['LUTs', 0, price => price.luts],
    ['power (mW)', 1, price => price.power_mw],
    ['scaled, % of an SM', 3, price => percentOf(price.sm_share)],
    ['scaled, mW', 2, price => price.scaled_power_mw],
    ['Fmax (MHz)', 0, price => price.fmax_mhz],
    ['delay (FO4)', 1, price => price.fo4],
    ['GPU\'s cycle (FO4)', 1, price => price.cycle_fo4],
    ['meets the clock', 0, price => ['no', 'yes'][price.meets_clock] ?? null],
  ].filter(([, , get]) => prices.some((price, variant) => get(price, variant) !== null));
  const rows = prices.map(
      (price, variant) =>
          [variants[variant], ...shown.map(([, , get]) => get(price, variant) ?? NaN)]);
  table(
      'prices', 'The price of each speed-up', [['variant', ...shown.map(([name]) => name)], ...rows],
      Object.fromEntries(shown.map(([name, decimals]) => [name, decimals])));
}

function costFigures(prices) {
  const has = key => prices.some(price => price[key]), of = key => variant => prices[variant][key];
  const late = variants.filter((_, variant) => prices[variant].meets_clock === 0);
  if (late.length) add(main, 'p', `Too slow for the GPU's clock: ${late.join(', ')}.`, 'warning');
  priceTable(prices);
  const inTime = prices.map(price => price.speedup_in_time);
  if (has('speedup_in_time'))
    figure({
      id: 'time-means',
      title: 'Speed-up if the scheduler sets the clock',
      note: 'The cycles of each variant, and of the baseline, at its own Fmax. ' +
          'Memory is taken to slow down with the clock.',
      draw: () => drawMeans(inTime, rankedBy(inTime)),
    });
  const note = 'Filled points are worth building: nothing is both cheaper and faster. ' +
      'Speed-ups assume that each design meets the GPU\'s clock.';
  const against = (id, cost) =>
      figure({id, title: `Speed-up against ${id}`, note, draw: () => drawCost(...cost)});
  const inNs = variant => prices[variant].fmax_mhz && 1e3 / prices[variant].fmax_mhz;
  against('area', has('area_mm2') ? ['area (mm²)', of('area_mm2')] : ['LUTs', of('luts')]);
  if (has('power_mw')) against('power', ['power (mW)', of('power_mw')]);
  if (has('fmax_mhz'))
    against('delay', has('fo4') ? ['delay (FO4)', of('fo4')] : ['delay (ns)', inNs]);
}

function runRows() {
  const counters = [
    'status', 'cycles', 'warp_instructions', 'l1_misses', 'barrier_wait_cycles',
    ...ownCounters([...columnOf.keys()])
  ];
  const rows = runs.flatMap((row, program) => row.map((run, variant) => run && [
    programs[program],
    variants[variant],
    run.speedup ?? NaN,
    ...counters.map(name => cell(run, name)),
  ]));
  return [['program', 'variant', 'speed-up', ...counters], ...rows.filter(Boolean)];
}

const allRuns = runs.flat().filter(Boolean);
const named =
    runs.flatMap(
            (row, program) => row.map(
                (run, variant) => run && {run, name: `${programs[program]}, ${variants[variant]}`}))
        .filter(Boolean);
const failures = named.filter(({run}) => !succeeded(run));
const options =
    columns.slice(1, columnOf.get('status'))
        .map((name, i) => ({name, values: [...new Set(allRuns.map(run => run.cells[i + 1]))]}));
const settings = options.map(({name, values}) => `${name}: ${shorten(values.join(', '), 120)}`);
// A value such as 16 says nothing without its key.
const swept = options.filter(({values}) => values.length > 1).map(({name}) => name).join('/');
const baselineTitle = swept.includes('.') ? `${swept} = ${baseline}` : baseline;

function failureSection() {
  const list = add(section('Failed runs', 'None of them is in a mean.'), 'div', '', 'scroll');
  failures.forEach(({run, name}, index) => {
    const item = Object.assign(add(list, 'details'), {open: index === 0}),
          title = add(item, 'summary');
    add(title, 'b', name);
    title.append(`: ${words(run, 'failure') || statusInWords(cell(run, 'status'))}`);
    add(item, 'p', run.log_file ?? 'Its log is not in the sweep\'s folder.');
    if (run.log) add(item, 'pre', run.log);
  });
}

function differenceSection() {
  const kinds = {output_differs: 'its output', launches_differ: 'its launches'};
  const found = named.flatMap(
      ({run, name}) => Object.keys(kinds)
                           .filter(kind => words(run, kind))
                           .map(kind => `${name}, ${kinds[kind]}: ${words(run, kind)}`));
  if (!found.length) return;
  const box = section(
      'Variants that did not do the same work', 'Their speed-ups may not compare like with like.');
  const list = add(add(box, 'div', '', 'scroll'), 'ul');
  for (const text of found) add(list, 'li', text, 'warning');
}

// Whether something in the stats is not the same for all variants of a program.
const varies = key =>
    runs.some(row => new Set(row.filter(run => run?.issued).map(run => run[key])).size > 1);

const isOnlyCycles = varies('clock_mhz') && !columnOf.has('clock_mhz');
const lengthUnit = varies('clock_mhz') && !isOnlyCycles ? 'time' : 'cycles';

function caveats() {
  const warn = text => add(main, 'p', text, 'warning');
  if (data.is_outdated) warn('These results are from before a later sweep, which has not finished.');
  if (!ranked.length)
    warn('No program counted cycles under every variant: there is nothing to compare.');
  if (isOnlyCycles) warn('The variants have different clocks, and speed-ups are in cycles, not time.');
  if (varies('timed_launches'))
    warn('The variants time different launches, so their cycles do not compare.');
}

function bestTile() {
  if (ranked.length < 2 || varies('timed_launches')) return [];
  const best = ranked.filter(variant => means[variant] === means[ranked[0]]);
  const name = best.length > 1 ? `a tie of ${best.length}` : variants[best[0]];
  return [[isOnlyCycles ? 'fewest cycles' : 'fastest', name]];
}

heading(`Sweep of ${counted(programs.length, 'program')}`, settings.join('  ·  '));
tiles([
  ['runs', grouped(allRuns.length)], ['failed', grouped(failures.length)], ['baseline', baseline],
  ...bestTile()
]);
caveats();
if (failures.length) failureSection();
differenceSection();
if (ranked.length)
  figure({
    id: 'means',
    title: `Speed-up over ${baselineTitle}`,
    note: comparable.length < programs.length &&
        `Each mean is over the same ${comparable.length} of the ${
              programs.length} programs: those with a result under every variant shown.`,
    draw: () => drawMeans(means),
  });
if (ranked.length && data.means_without_launches)
  figure({
    id: 'kernel-means',
    title: 'The same without launch overhead',
    note: 'No scheduler can win back the cycles that a launch takes to reach the GPU.',
    draw: () => drawMeans(data.means_without_launches),
  });
if (runs.some(row => row.slice(1).some(run => run?.speedup)))
  figure({id: 'speedups', title: 'Speed-up of each program', draw: drawSpeedups});
if (ranked.length && hasSlots)
  figure({
    id: 'stalls',
    title: 'Where the issue slots go',
    note: `A shorter bar took ${lengthUnit === 'time' ? 'less time' : 'fewer cycles'}. ` + 'Its pieces are the shares of its issue slots.',
    choices: ['mean of the programs', ...comparable.map(row => programs[row])],
    draw: drawStalls,
  });
else if (ranked.length)
  section('Where the issue slots go', 'This needs the runs\' stats, in the folder of results.csv.');
if (ranked.length && data.prices)
  costFigures(data.prices);
else if (ranked.length)
  section('Speed-up against area and delay', 'Sweep with --synth asic to see them here.');
table('runs', 'Runs', runRows(), {'speed-up': 3});
