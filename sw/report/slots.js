// Figures of how issue slots and warps' cycles are spent. data.stall_meanings is from the model's
// table of stalls.
'use strict';

const STATE_COLOURS = {
  issued: '#2e9e6b',
  running: '#2e9e6b',
  not_picked: '#9bd4b8',
  unit: '#f2b134',
  fetch: '#17a2b8',
  dependence: '#a9c4e8',
  memory: '#2a6fbb',
  occluded: '#c9405a',
  throttled: '#7d5bbe',
  barrier: '#e07b27',
  idle: '#d5d9de',
  launch: '#5f6b76',
};
const STATE_MEANINGS = {
  issued: 'an instruction issued',
  not_picked: 'the warp could have issued, and another did',
  launch: 'overhead, before a kernel reaches the dispatcher',
  ...data.stall_meanings,
};

// The counters stall_STATE among some names, as states.
const stallStates = names =>
    names.filter(name => name.startsWith('stall_')).map(name => name.slice('stall_'.length));

// A bar for each label, cut into states. values[row][state] is the length of a piece, which shows
// its share of the bar where there is room. The key gives shares of all the bars together, unless
// they are rivals rather than parts of one run.
function stackedBars({heading, labels, states, values, unit, isCode, areRivals}) {
  const totals = values.map(sum), longest = greatest(totals);
  const shares = column => values.map((row, i) => percent(row[column], totals[i]));
  const fits = value => value / longest * (isNarrow() ? plotWidth() : plotWidth() / 2) > 36;
  const pieces = (state, column) => ({
    type: 'bar',
    orientation: 'h',
    name: plain(state.replace('_', ' ')),
    x: values.map(row => row[column]),
    y: indices(labels),
    marker: {color: STATE_COLOURS[state] || GREY},
    text: shares(column).map((share, row) => fits(values[row][column]) ? share : ''),
    textposition: 'inside',
    insidetextanchor: 'middle',
    textangle: 0,
    textfont: {size: 11},
    hovertext: shares(column).map((share, row) => plain(`${labels[row]}: ${share} ${state}`)),
    hoverinfo: 'text',
  });
  const used = indices(states).filter(column => values.some(row => row[column] > 0));
  const share = column =>
      areRivals ? '' : percent(sum(values.map(row => row[column])), sum(totals));
  return {
    traces: used.map(column => pieces(states[column], column)),
    layout: {barmode: 'stack', showlegend: true, height: 100, xaxis: {title: unit}},
    bands: {labels, height: 26, isCode},
    key: used.map(column => ({
                    colour: STATE_COLOURS[states[column]] || GREY,
                    name: `${states[column].replace('_', ' ')} ${share(column)}`,
                    meaning: STATE_MEANINGS[states[column]] ?? '',
                  })),
    rows: [[heading, ...states], ...labels.map((label, row) => [label, ...values[row]])],
  };
}
