// The report on a sweep, after speedups.js and prices.js.
'use strict';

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
    unit: `${lengthUnit}, as % of its baseline's`,
  });
}

function runRows() {
  const counters = [
    'status', 'cycles', ...['cycles_low', 'cycles_high'].filter(name => columnOf.has(name)), 'warp_instructions', 'l1_misses', 'barrier_wait_cycles',
    ...ownCounters([...columnOf.keys()])
  ];
  const rows = runs.flatMap((row, program) => row.map((run, variant) => run && [
    programs[program],
    variants[variant],
    run.speedup ? gainText(run) : NaN,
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
        .map((name, i) => ({name, values: [...new Set(allRuns.map(run => run.cells[i + 1]))]}))
        .filter(({name}) => name !== 'bound')
        .map(({name, values}) => ({name, values: values.filter(Boolean)}));
const settings = options.map(({name, values}) => `${name}: ${shorten(values.join(', '), 120)}`);
// A value such as 16 says nothing without its key.
const swept = options.filter(({values}) => values.length > 1).map(({name}) => name).join('/');
const baselineTitle = baselines.length > 1 ? 'each setting\'s baseline' :
    swept.includes('.') ? `${swept} = ${variants[0]}` : variants[0];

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
  if (allRuns.some(run => cell(run, 'estimate')))
    warn('Figures with ~ are estimates from sampled launches, whose error is in their intervals.');
  const unrepeated = named.filter(({run}) => words(run, 'not_repeated'));
  if (unrepeated.length)
    warn(`${counted(unrepeated.length, 'run')} had no repeats, and so no interval. ${
        unrepeated[0].name}: ${words(unrepeated[0].run, 'not_repeated')}.`);
}

// A verdict is such as "winner: lrr".
function verdictTiles() {
  return baselines.map(variant => data.variants[variant])
      .filter(({verdict}) => verdict)
      .map(({verdict, setting}) => {
        const [, title, names] = verdict.match(/(.*?): (.*)/s);
        return [setting ? `${title} with ${setting}` : title, names];
      });
}

// Whether two runs of a program differ by more than noise, as figure.h would have it.
function pairVerdict(before, after) {
  const times = run => [cell(run, 'cycles'), ...words(run, 'repeat_cycles').split(' ').filter(Boolean)].map(
      cycles => cycles / (cell(run, 'clock_mhz') || 1));
  const [old, now] = [before, after].map(times);
  const logs = old.slice(0, now.length).map((time, seed) => Math.log(time / now[seed]));
  if (logs.length < 2) return 'Without repeats, this difference may be noise.';
  const centre = sum(logs) / logs.length;
  const spread = Math.sqrt(sum(logs.map(log => (log - centre) ** 2)) / (logs.length - 1));
  const noise = Math.max(data.reaches[logs.length - 1] * spread, Math.abs(logs[0] - centre));
  const doubts = [before, after].map(run => Math.log1p(cell(run, 'sampling_error') || 0));
  const half = Math.hypot(noise, ...doubts, data.unseen_step, data.unseen_step);
  const ratio = Math.exp(centre), reach = ratio * Math.expm1(half);
  const isTie = Math.round(1000 * Math.abs(ratio - 1)) <= Math.round(1000 * reach);  // as printed
  return `Over ${logs.length} repeats the speed-up is ${ratio.toFixed(3)} ±${reach.toFixed(3)}` +
      (isTie ? ': a tie, so what follows may be noise.' : ', which is no tie.');
}

// It opens at the best variant that is no tie, and the program in which that differs most.
function compareVariants() {
  const differing = challengers.filter(variant => !meanOf(variant).is_tie);
  const first = rankedBy(means, differing)[0] ?? challengers[0] ?? 1;
  const distance = program => Math.abs(Math.log(speedup(program, first) ?? 1));
  const farthest = indices(programs).reduce((a, b) => distance(b) > distance(a) ? b : a);
  const from = baselineOf(first) === first ? 0 : baselineOf(first);
  compareRuns(
      [['program', programs, farthest], ['from', variants, from], ['to', variants, first]],
      (program, ...chosen) => {
        const [before, after] = chosen.map(variant => runs[program][variant]);
        const verdict = before?.profile && after?.profile && pairVerdict(before, after);
        return {before: before?.profile, after: after?.profile, verdict};
      });
}

const meanOf = variant => data.variants[variant].mean;
const hasIntervals = allRuns.some(run => run.high);

heading(`Sweep of ${counted(programs.length, 'program')}`, settings.join('  ·  '));
tiles([
  ['runs', grouped(allRuns.length)], ['failed', grouped(failures.length)], 
  ...baselines.length > 1 ? [] : [['baseline', variants[0]]], ...verdictTiles()
]);
caveats();
if (failures.length) failureSection();
differenceSection();
if (ranked.length)
  figure({
    id: 'means',
    title: `Speed-up over ${baselineTitle}`,
    note: (hasIntervals ? 'An interval holds 19 in 20 perturbations of timing. ' : '') +
        (comparable.length < programs.length ?
        `Each mean is over the same ${comparable.length} of the ${
              programs.length} programs: those with a result under every variant shown.` : ''),
    draw: () => drawMeans(meanOf),
  });
if (ranked.length && data.has_overhead)
  figure({
    id: 'kernel-means',
    title: 'The same without launch overhead',
    note: 'No scheduler can win back the cycles that a launch takes to reach the GPU.',
    draw: () => drawMeans(variant => data.variants[variant].mean_without_launches),
  });
if (runs.some(row => challengers.some(variant => row[variant]?.speedup)))
  figure({
    id: 'speedups',
    title: 'Speed-up of each program',
    note: hasIntervals && 'A hollow dot is a tie with the baseline.',
    draw: () => drawSpeedups(challengers),
  });
if (rankedBy(means, bounds).length)
  figure({
    id: 'bounds',
    title: 'Ideal bounds',
    note: 'The baseline on hardware that nobody can build: what there is to gain at each bottleneck.',
    choices: ['mean of the programs', 'each program'],
    draw: choice => choice ? drawSpeedups(bounds) : drawMeans(meanOf, rankedBy(means, bounds)),
  });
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
if (variants.length > 1 && allRuns.some(run => run.profile)) compareVariants();
if (ranked.length && data.prices)
  costFigures(data.prices);
else if (ranked.length)
  section('Speed-up against area and delay', 'Sweep with --synth asic to see them here.');
table('runs', 'Runs', runRows);
