import { isFresh, recordBuild } from './freshness.js';

/** Loads a builder only when its target is stale, so that a build with nothing to do loads no compiler. */
const using =
  (module, ...args) =>
  async () =>
    (await import(module)).default(...args);

const TARGETS = {
  contracts: using('./contracts.js'),
  cli: using('./bundle.js', 'cli', { cli: 'apps/cli/src/main.ts' }),
  'sign-in': using('./bundle.js', 'sign-in', { 'sign-in': 'apps/cli/src/sign-in.ts' }),
  payments: using('./bundle.js', 'payments', { payments: 'apps/payments/src/main.ts' }),
  tasks: using('./bundle.js', 'tasks', { tasks: 'apps/tasks/src/main.ts' }),
  domains: using('./bundle.js', 'domains', { domains: 'apps/domains/src/main.ts' }),
  package: using('./bundle.js', 'package', { index: 'apps/package/src/index.ts' }),
  workflows: using('./workflows.js', 'libs/payment-sagas/src/workflows.ts', 'dist/workflows.js'),
  answers: using('./answers.js', ['payments', 'tasks']),
  console: using('./console.js'),
  types: using('./types.js', ['apps/package/src/index.ts']),
};

/** Builds the named targets, or all. Every target imports the generated contracts, so they come first. */
export async function build(names = []) {
  const known = Object.keys(TARGETS);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no build target "${unknown}". Choose from: ${known.join(', ')}.`);

  await buildIfStale('contracts');
  const failures = [];
  for (const name of names.length > 0 ? names : known) {
    await buildIfStale(name).catch((error) => failures.push(error.message));
  }
  if (failures.length > 0) throw new Error(failures.join('\n'));
}

async function buildIfStale(name) {
  if (isFresh(name)) return;
  const startedAt = Date.now();
  try {
    recordBuild(name, { startedAt, ...(await TARGETS[name]()) });
  } catch (cause) {
    throw new Error(`Could not build ${name}: ${cause.message}`, { cause });
  }
  // Standard output belongs to whatever command caused the build, such as `npm pack --json`.
  console.error(`Built ${name} in ${((Date.now() - startedAt) / 1000).toFixed(1)} s`);
}
