import { readEvents } from '../../dist/events/log.js';
import { openStore } from '../../dist/events/stores/open-store.js';
import { Auditor } from '../../dist/src/audit/auditor.js';
import { effectsOf } from './service.js';
import { numbers } from './trial.js';

/** All that went wrong in a trial that was to finish `jobs` jobs, a line each. */
export async function faultsOf(trial, jobs) {
  const stream = `conversation/${trial.conversation}`;
  const store = await openStore(trial.location);
  const [rows, events] = await Promise.all([store.read(stream, 0, 1e9), readEvents(store, stream)]).finally(() =>
    store.close(),
  );
  const requests = trial.requests.all();
  const effects = effectsOf(requests);
  const faults = [];

  for (const job of numbers(jobs)) {
    const count = effects.filter((effect) => effect.job === job).length;
    if (count !== 1) faults.push(`job ${job} took effect ${count} times`);
  }
  for (const { seq, hash } of trial.acknowledged.all()) {
    if (rows[seq - 1]?.hash !== hash) faults.push(`acknowledged event ${seq} vanished`);
  }
  for (const { job, intent } of requests) {
    if (!intent) faults.push(`job ${job} started with no intent in the store`);
  }
  const settled = events.filter(({ type, data }) => type === 'write.succeeded' || data.applied).length;
  if (settled !== jobs) faults.push(`the log holds ${settled} successes for ${jobs} jobs`);
  return [...faults, ...audit(events, effects)];
}

/** The auditor sees each effect just after the intent that its tool found. */
function audit(events, effects) {
  const applied = effects.map(({ tool, job, key, intent }) => ({
    type: 'effect.applied',
    seq: intent,
    data: { tool, args: { job }, key },
  }));
  const auditor = new Auditor();
  for (const event of [...events, ...applied].sort((a, b) => a.seq - b.seq)) auditor.see(event);
  return auditor.violations.map(({ rule, message }) => `auditor, ${rule}: ${message}`);
}
