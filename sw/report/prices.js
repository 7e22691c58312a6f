// The figures of a sweep's prices, after speedups.js.
'use strict';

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

// `costOf(variant)` is a cost such as area, and `leads(variant)` whether it is on the frontier.
function drawCost(name, costOf, leads) {
  const points = ranked.map(variant => ({variant, x: costOf(variant), y: means[variant]}))
                     .filter(point => point.x > 0)
                     .sort((a, b) => a.x - b.x || b.y - a.y);
  const names = pointNames();
  const front = points.filter(point => leads(point.variant));
  const coordinates = list => ({x: list.map(point => point.x), y: list.map(point => point.y)});
  const least = points[0]?.x, most = points.at(-1)?.x, margin = 0.08 * (most - least) + 0.01 * most;
  const xRange = [least - margin, most + margin], yRange = speedupRange(coordinates(points).y, 0.1);
  return {
    traces: [
      {
        ...coordinates(baselines.length > 1 ? [] : front),
        mode: 'lines',
        hoverinfo: 'none',
        line: {color: '#b8c0c9', shape: 'hv'}
      },
      {
        ...coordinates(points),
        mode: 'markers+text',
        textposition: labelSides(points, names, xRange, yRange),
        error_y: whiskers(points.map(point => data.variants[point.variant].mean), GREY),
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
    ['speed-up', 3, (_, variant) => gainText(data.variants[variant].mean)],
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
  const rows = real.map(
      variant =>
          [variants[variant], ...shown.map(([, , get]) => get(prices[variant], variant) ?? NaN)]);
  table(
      'prices', 'The price of each speed-up', () => [['variant', ...shown.map(([name]) => name)], ...rows],
      Object.fromEntries(shown.map(([name, decimals]) => [name, decimals])));
}

// A variant's mean and its interval, moved to another value.
function movedMean(variant, speedup) {
  const mean = data.variants[variant].mean, [low, high] = [mean.low, mean.high].map(end => end && end * speedup / mean.speedup);
  const text = speedup.toFixed(3) + (high ? ` ±${(high - speedup).toFixed(3)}` : '');
  return {speedup, low, high, text, is_tie: high && low <= 1 && 1 <= high};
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
      draw: () => drawMeans(variant => movedMean(variant, inTime[variant]), rankedBy(inTime)),
    });
  const note = 'Filled points are worth building: nothing cheaper is as fast, within the interval. ' +
      'Speed-ups assume that each design meets the GPU\'s clock.';
  const against = (id, cost) =>
      figure({id, title: `Speed-up against ${id}`, note, draw: () => drawCost(...cost, of(`leads_in_${id}`))});
  const inNs = variant => prices[variant].fmax_mhz && 1e3 / prices[variant].fmax_mhz;
  against('area', has('area_mm2') ? ['area (mm²)', of('area_mm2')] : ['LUTs', of('luts')]);
  if (has('power_mw')) against('power', ['power (mW)', of('power_mw')]);
  if (has('fmax_mhz'))
    against('delay', has('fo4') ? ['delay (FO4)', of('fo4')] : ['delay (ns)', inNs]);
}
