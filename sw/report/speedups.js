// A sweep's results, and the figures of its speed-ups. data.runs[program][variant] is null, or has
// the cells of its row in results.csv. A run, and a variant's mean, have {speedup, low, high, is_tie,
// text} over the variant's baseline. The means are over the programs in `comparable`.
'use strict';

const {programs, runs, columns, comparable} = data;
const variants = data.variants.map(({name}) => name);
const means = data.variants.map(({mean}) => mean.speedup);
const baselineOf = variant => data.variants[variant].baseline;
const baselines = indices(variants).filter(variant => baselineOf(variant) === variant);
const bounds = indices(variants).filter(variant => data.variants[variant].is_bound);
const real = indices(variants).filter(variant => !data.variants[variant].is_bound);
const challengers = real.filter(variant => baselineOf(variant) !== variant);

const columnOf = new Map(columns.map((name, index) => [name.toLowerCase(), index]));
// A variant has the same colour in every setting.
const rivalsOf = variant => indices(variants).filter(other => baselineOf(other) === baselineOf(variant));
const colourOf = variant => baselineOf(variant) === variant ?
    GREY :
    SERIES_COLOURS[(rivalsOf(variant).indexOf(variant) - 1) % SERIES_COLOURS.length];

// NaN where the run or the cell is missing.
const cell = (run, name) => parseFloat(run?.cells[columnOf.get(name)]);
const words = (run, name) => run.cells[columnOf.get(name)] ?? '';
const succeeded = run => cell(run, 'status') === 0;
const speedup = (program, variant) => runs[program][variant]?.speedup ?? null;

// Setting by setting, the best first.
const rankedBy = (values, among = real) =>
    among.filter(variant => values[variant])
        .sort((a, b) => baselineOf(a) - baselineOf(b) || values[b] - values[a]);
const ranked = rankedBy(means);
const shortNames = distinctLabels(variants, 40);

const SETTING_SHAPES = ['circle', 'square', 'diamond', 'triangle-up'];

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

const gainText = gain => gain?.speedup ? gain.text + (gain.is_tie ? ', a tie' : '') : 'no result';
const ends = gains => gains.flatMap(gain => [gain?.speedup, gain?.low, gain?.high]).filter(Boolean);
const whiskers = (gains, color) => ({
  array: gains.map(gain => gain?.high && gain.high - gain.speedup),
  arrayminus: gains.map(gain => gain?.low && gain.speedup - gain.low),
  color,
  thickness: 1,
  width: 2,
});

// The bars start from 1: gains go right, and losses left. Each one's words are past its whisker.
function drawMeans(gainOf, order = ranked) {
  const gains = order.map(gainOf);
  const bars = {
    type: 'bar',
    orientation: 'h',
    base: 1,
    x: gains.map(gain => gain.speedup - 1),
    y: indices(order),
    hoverinfo: 'none',
    marker: {color: order.map(colourOf), opacity: gains.map(gain => gain.is_tie ? 0.35 : 1)},
  };
  const points = {mode: 'markers', y: indices(order), hoverinfo: 'none', marker: {opacity: 0}};
  const intervals = {...points, x: gains.map(gain => gain.speedup), error_x: whiskers(gains, '#1f2933')};
  const labels = {
    ...points,
    mode: 'text',
    x: gains.map(gain => Math.max(1, gain.high ?? gain.speedup)),
    text: gains.map(gain => `  ${gainText(gain)}`),
    textposition: 'middle right',
    cliponaxis: false,
  };
  const [left, right] = speedupRange(ends(gains), 0.03), room = isNarrow() ? 0.7 : 0.25;
  return {
    traces: [bars, intervals, labels],
    layout: {
      height: 80,
      showlegend: false,
      shapes: [{...lineAtOne, layer: 'below'}],
      xaxis: {title: 'geometric mean of the speed-ups', range: [left, right + room * (right - left)]},
    },
    bands: {labels: order.map(variant => variants[variant]), height: 26},
    rows: [
      ['variant', 'geometric_mean', 'programs', 'low', 'high'],
      ...gains.map(({speedup, low, high}, i) => [variants[order[i]], speedup, comparable.length, low, high])
    ],
  };
}

const speedupText = (program, variant) =>
    `${plain(programs[program])}, ${plain(variants[variant])}: ${gainText(runs[program][variant])}`;

// Each variant's dots sit a little lower in a program's row than the last one's. A tie is hollow.
function speedupDots(shown) {
  return shown.map((variant, place) => {
    const gains = runs.map(row => row[variant]);
    const offset = (isNarrow() ? 0.4 : 0.7) * ((place + 1) / (shown.length + 1) - 0.5);
    const shape = SETTING_SHAPES[baselines.indexOf(baselineOf(variant)) % SETTING_SHAPES.length];
    return {
      type: 'scatter',
      mode: 'markers',
      name: plain(shortNames[variant]),
      x: indices(programs).map(program => speedup(program, variant)),
      y: indices(programs).map(program => program + offset),
      error_x: whiskers(gains, colourOf(variant)),
      marker: {
        color: colourOf(variant),
        symbol: gains.map(gain => gain?.is_tie ? `${shape}-open` : shape),
        size: 8,
        line: {color: colourOf(variant), width: 1.5},
      },
      hovertext: indices(programs).map(program => speedupText(program, variant)),
      hoverinfo: 'text',
    };
  });
}

// A tie has the colour of no change.
function speedupGrid(shown) {
  const grid = value => indices(programs).map(row => shown.map(variant => value(row, variant)));
  return [{
    type: 'heatmap',
    z: grid((program, variant) => runs[program][variant]?.is_tie ? 1 : speedup(program, variant)),
    hovertext: grid(speedupText),
    hoverinfo: 'text',
    zmid: 1,
    colorscale: [[0, '#c9405a'], [0.5, '#f7f7f7'], [1, '#2a6fbb']],
    xgap: 1,
    ygap: 1,
  }];
}

function drawSpeedups(shown) {
  const fitsDots = shown.length <= SERIES_COLOURS.length;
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
  const values = ends(runs.flatMap(row => shown.map(variant => row[variant])));
  const names = shown.map(variant => variants[variant]);
  const isWide = values.some(value => value > 2 || value < 0.5);
  const logarithmic = {type: 'log', tickvals: [0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20]};
  const xaxis = {title: 'speed-up', ...isWide ? logarithmic : {range: speedupRange(values, 0.03)}};
  const layout = fitsDots ?
      {shapes: [...isNarrow() ? [] : bands, lineAtOne], xaxis, showlegend: true} :
      {xaxis: {...rowAxis(names, 24), range: null}};
  const rowHeight = fitsDots ? 18 + 5 * shown.length : 18;
  return {
    traces: fitsDots ? speedupDots(shown) : speedupGrid(shown),
    layout: {...layout, height: 140},
    bands: {labels: programs, height: rowHeight},
    rows: [
      ['program', ...names, ...names.flatMap(name => [`${name} low`, `${name} high`])],
      ...programs.map((name, row) => [
        name,
        ...shown.map(variant => speedup(row, variant)),
        ...shown.flatMap(variant => [runs[row][variant]?.low, runs[row][variant]?.high]),
      ]),
    ],
  };
}
