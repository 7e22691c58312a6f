// The report on two runs. Each of data.runs has its file's name, its profile, and the rest of its
// stats but for kernels and detail.
'use strict';

const [before, after] = data.runs;

// What shaped a run, by name.
function settingsOf({command, config: {gpu_keys, set, detail, launch_entries, ...options}}) {
  return {program: command?.join(' '), ...options, ...gpu_keys ?? {set: set?.join(' ')}};
}

function differingSettings() {
  const [old, now] = data.runs.map(settingsOf);
  return Object.keys({...old, ...now})
      .filter(name => old[name] !== now[name])
      .map(name => [name, `${old[name] ?? '–'}`, `${now[name] ?? '–'}`]);
}

const timeOf = run => run.total.cycles / (run.config.clock_mhz || 1);
const about = run => run.sampling?.estimate ? '~' : '';
const speedup = timeOf(before) / timeOf(after);

heading(`${after.file} against ${before.file}`, (after.command ?? []).join(' '));
for (const run of data.runs) {
  if (run.failure || run.status)
    add(main, 'p', `${run.file} failed: ${run.failure ?? statusInWords(run.status)}`, 'warning');
  if (about(run)) add(main, 'p', `${run.file}: ${estimateInWords(run)}`, 'warning');
}
if (before.launch_digest !== after.launch_digest)
  add(main, 'p', 'The two did not run the same launches.', 'warning');
tiles([
  ...data.runs.map(run => [`cycles in ${run.file}`, about(run) + grouped(run.total.cycles)]),
  ['speed-up', speedup > 0 && speedup < Infinity ? (about(before) || about(after)) + speedup.toFixed(3) : '–'],
]);
table('settings', 'What was changed', () => [['setting', before.file, after.file], ...differingSettings()]);
compareRuns([], () => ({
                  before: before.profile,
                  after: after.profile,
                  verdict: 'Single runs have no interval: heddle sweep tells whether this is noise.',
                }));
