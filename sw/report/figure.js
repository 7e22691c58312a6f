// What all kinds of report are made of.
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const main = document.querySelector('main');

const SERIES_COLOURS = [
  '#2a6fbb', '#e07b27', '#2e9e6b', '#c9405a', '#7d5bbe', '#8c6239', '#d96fb5', '#17a2b8', '#a3a31f',
  '#203864', '#f2b134', '#5f6b76'
];
const GREY = '#7b8794';

const grouped = (number, decimals = 0) => Number(number).toLocaleString(
    'en-US', {minimumFractionDigits: decimals, maximumFractionDigits: decimals});
const counted = (number, one, many = one + 's') =>
    `${grouped(number)} ${number === 1 ? one : many}`;
const sum = numbers => numbers.reduce((total, number) => total + number, 0);
const greatest = numbers => numbers.reduce((a, b) => Math.max(a, b), 0);
const percent = (part, whole) => whole ? `${(100 * part / whole).toFixed(1)}%` : '–';
const indices = list => list.map((_, index) => index);

// In pixels. A character of a label is about CHARACTER wide.
const CHARACTER = 7;
const isNarrow = () => main.clientWidth < 700;
const plotWidth = () => main.clientWidth - (isNarrow() ? 42 : 82);

// Why a run failed, where only its exit status is known.
function statusInWords(status) {
  const own = {
    123: 'the Verilog disagreed with its reference, or broke a rule of the port',
    124: 'a deadlock, an endless wait or the limit on cycles stopped it',
    125: 'Heddle could not run it',
  };
  if (own[status]) return own[status];
  if (status > 128) return `signal ${status - 128} ended the program`;
  return Number.isFinite(status) ? `the program exited with status ${status}` : 'it did not run';
}

// Takes the stats of a sampled run.
const estimateInWords = ({total, launches, sampling}) =>
    `Cycles and counters are estimates, from ${grouped(sampling.timed_launches)} of ${
        grouped(launches)} launches: ${grouped(total.cycles)} cycles, with a ${
        Math.round(100 * sampling.confidence)}% interval of ${grouped(sampling.cycles_low)} to ${
        grouped(sampling.cycles_high)}.`;

// A scheduler's own counters among some names.
const ownCounters = names => names.filter(name => name.startsWith('stat_'));

function add(parent, tag, text = '', className = '') {
  return parent.appendChild(
      Object.assign(document.createElement(tag), {textContent: text, className}));
}

function heading(title, subtitle) {
  document.title = `${title} · Heddle`;
  add(main, 'h1', title);
  add(main, 'p', subtitle);
}

// Each tile is [label, value].
function tiles(list) {
  const row = add(main, 'div', '', 'tiles');
  for (const [label, value] of list) add(add(row, 'div', label, 'tile'), 'b', value);
}

function section(title, note) {
  const box = add(main, 'section');
  add(add(box, 'header'), 'h2', title);
  if (note) add(box, 'p', note);
  return box;
}

// Text that a spreadsheet would take for a formula goes after an apostrophe.
function csvCell(value) {
  if (typeof value !== 'string') return Number.isFinite(value) ? value : '';
  return `"${value.replace(/^[=+\-@\t\r']/, '\'$&').replace(/"/g, '""')}"`;
}

function offer(box, id, suffix, type, makeText) {
  add(box.firstChild, 'button', suffix.toUpperCase()).onclick = async () => {
    const href = URL.createObjectURL(new Blob([await makeText()], {type}));
    Object.assign(document.createElement('a'), {href, download: `${id}.${suffix}`}).click();
  };
}

function offerCsv(box, id, getRows) {
  offer(
      box, id, 'csv', 'text/csv',
      () => getRows().map(row => row.map(csvCell).join(',') + '\n').join(''));
}

// The first row is the header. `decimals` gives, by heading, the columns that are not whole. Returns
// a function that fills it again.
function table(id, title, getRows, decimals = {}) {
  const box = section(title);
  offerCsv(box, id, getRows);
  const grid = add(add(box, 'div', '', 'scroll'), 'table');
  const fill = () => {
    grid.replaceChildren();
    getRows().forEach((cells, index, [header]) => {
      const row = add(grid, 'tr');
      cells.forEach((cell, column) => {
        const figure = Number.isFinite(cell) ? grouped(cell, decimals[header[column]]) : '–';
        add(row, index ? 'td' : 'th', typeof cell === 'number' ? figure : cell);
      });
    });
  };
  fill();
  return fill;
}

// An axis with a row for each label, from the top. Rows are numbers, so labels may repeat.
function rowAxis(labels, length) {
  return {
    tickvals: indices(labels),
    ticktext: distinctLabels(labels, length).map(label => plain(label) + ' '),
    range: [labels.length - 0.5, -0.5],
    showgrid: false,
    fixedrange: true,
  };
}

// An axis that counts things, whose ticks never fall between two of them.
const wholeTicks = span => ({exponentformat: 'none', ...span < 12 ? {tick0: 0, dtick: 1} : {}});

// Gives a drawing its labelled rows. On a narrow page each label goes above its row.
function addBands({traces, layout, bands: {labels, height, isCode}}) {
  const font = isCode ? {family: 'monospace', size: 11} : {};
  const across = Math.floor(plotWidth() / CHARACTER);
  if (!isNarrow()) {
    const short = distinctLabels(labels, Math.floor(across * (isCode ? 0.47 : 0.35)));
    // Padded in a fixed width, labels line up on the left as code should.
    const width = isCode ? greatest(short.map(label => label.length)) : 0;
    layout.yaxis = {...rowAxis(short.map(label => label.padEnd(width)), Infinity), tickfont: font};
    layout.height += height * labels.length;
    return;
  }
  const LABEL = 18, row = height + LABEL, top = -0.5 - LABEL / row / 2;
  layout.yaxis = {...rowAxis([], 0), range: [labels.length - 0.5, top]};
  layout.height += row * labels.length;
  layout.annotations = distinctLabels(labels, across - 2).map((label, y) => ({
                                                                text: plain(label),
                                                                font,
                                                                showarrow: false,
                                                                borderpad: 0,
                                                                xref: 'paper',
                                                                x: 0,
                                                                xanchor: 'left',
                                                                y: y - 0.4 * height / row,
                                                                yanchor: 'bottom',
                                                              }));
  for (const trace of traces)
    if (trace.type === 'bar') trace.width = 0.8 * height / row;
}

// A legend that takes more than one line needs that much more room.
function makeRoomForLegend({traces, layout}) {
  const names = traces.filter(trace => trace.name).map(trace => trace.name.length);
  const widths = names.map(length => 50 + CHARACTER * length),
        room = plotWidth() * (isNarrow() ? 1 : 0.6);
  if (layout.showlegend && sum(widths) > room)
    layout.height +=
        19 * Math.ceil(names.length / Math.max(1, Math.floor(room / greatest(widths))));
}

function styled(layout) {
  const axis = {gridcolor: '#eceff2', zeroline: false, automargin: true};
  return {
    font: {family: 'system-ui, sans-serif', size: 12, color: '#323f4b'},
    margin: {l: isNarrow() ? 4 : 20, r: isNarrow() ? 8 : 20, t: 30, b: 45},
    hovermode: 'closest',
    legend: {orientation: 'h', x: 0, y: 1, yanchor: 'bottom', traceorder: 'normal'},
    ...layout,
    xaxis: {...axis, ...layout.xaxis},
    yaxis: {...axis, ...layout.yaxis},
  };
}

function showKey(list, key) {
  list.replaceChildren();
  for (const {colour, name, meaning} of key) {
    const item = add(list, 'li');
    add(item, 'i').style.background = colour;
    add(item, 'b', name);
    item.append(` ${meaning}`);
  }
}

// `draw(choice)` returns {traces, layout, rows}; the rows are the figure's data, after a header. It
// may add `bands` for addBands, and a `key` to its colours. With `choices`, a menu picks which of
// them to draw. Returns a function that draws it again.
function figure({id, title, note, choices, draw}) {
  const box = section(title, note);
  const plot = Object.assign(add(box, 'div'), {id}), key = add(box, 'ul', '', 'key');
  let drawn, chosen, width;
  const show = choice => {
    [drawn, chosen, width] = [draw(choice), choice, plotWidth()];
    if (drawn.bands) addBands(drawn);
    makeRoomForLegend(drawn);
    plot.style.height = `${drawn.layout.height}px`;
    Plotly.react(plot, drawn.traces, styled({...drawn.layout, width}), {displayModeBar: false});
    showKey(key, drawn.key ?? []);
  };
  new ResizeObserver(() => width !== plotWidth() && requestAnimationFrame(() => show(chosen)))
      .observe(main);
  if (choices && choices.length > 1) {
    const menu = add(box.firstChild, 'select');
    for (const choice of choices) add(menu, 'option', choice);
    menu.onchange = () => show(menu.selectedIndex);
  }
  offer(box, id, 'svg', 'image/svg+xml', () => Plotly.toImage(plot, {
    format: 'svg',
    imageDataOnly: true,
    width: plot.clientWidth,
    height: plot.clientHeight
  }));
  offerCsv(box, id, () => drawn.rows);
  show(0);
  return () => show(chosen);
}
