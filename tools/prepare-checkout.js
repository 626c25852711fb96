import { existsSync } from 'node:fs';
import { build } from './build/targets.js';
import { run } from './processes.js';
import { fromRoot, readJson } from './workspace.js';

/**
 * Takes a fresh clone to a built one: installs the npm packages, and builds the targets (all, by default).
 * Returns a function that runs Node.js, and gives its exit code.
 */
export async function prepareCheckout(targets) {
  if (!packagesAreInstalled()) await installPackages();
  // Copied before the build, because Vite sets NODE_ENV.
  const env = { ...process.env };
  await build(targets);
  return (args, options) => run(process.execPath, args, { env, ...options });
}

function packagesAreInstalled() {
  // npm writes this file last, so an interrupted install has none.
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(fromRoot(record))) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([folder, wanted]) => folder === '' || wanted.optional || installed[folder]?.version === wanted.version,
  );
}

async function installPackages() {
  console.error('Installing npm packages');
  // No dependency needs its install script.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  const code = await run('npm', args, { stdio: ['ignore', process.stderr, process.stderr] });
  if (code !== 0) throw new Error('npm could not install the packages; its messages are above.');
}
