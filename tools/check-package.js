// npm run check:package [-- git]: installs the package in an empty folder, as a user would, and runs it there.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { prepareCheckout } from './prepare-checkout.js';
import { main, run } from './processes.js';
import { fromRoot, root } from './workspace.js';

const SOURCES = {
  async tarball(folder) {
    await step('npm', ['pack', '--loglevel=warn', '--pack-destination', folder], root);
    return `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`;
  },
  // This one installs the last commit, not the working tree.
  git: () => `git+${pathToFileURL(path.resolve(root))}`,
};

await main(async () => {
  const source = process.argv[2] ?? 'tarball';
  if (!Object.hasOwn(SOURCES, source)) throw new Error(`Expected "tarball" or "git", but got "${source}".`);
  await prepareCheckout();

  const folder = mkdtempSync(path.join(tmpdir(), 'countersign-package-'));
  try {
    writeFileSync(path.join(folder, 'package.json'), '{ "private": true, "type": "module" }');
    await step('npm', ['install', '--no-audit', '--no-fund', await SOURCES[source](folder)], folder);
    await step('npx', ['--no', 'countersign', 'demo'], folder);
    await checkExports(folder);
    await checkOwnCore(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  console.error(`The package works when installed from ${source}, on Node.js ${process.versions.node}.`);
});

/** The library loads, and has declarations. */
async function checkExports(folder) {
  const program =
    "import * as library from 'countersign';\nconsole.log('Exports:', Object.keys(library).join(', '));";
  writeFileSync(path.join(folder, 'use.ts'), program);
  await step(process.execPath, ['--input-type=module', '--eval', program], folder);
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  await step(process.execPath, [fromRoot('node_modules/typescript/bin/tsc'), ...options, 'use.ts'], folder);
}

/** The example adapter, where it was installed, passes the suite beside a stack. */
async function checkOwnCore(folder) {
  const cli = (...args) => [path.join(folder, 'node_modules/countersign/dist/cli.js'), ...args];
  const start = (args) =>
    spawn(process.execPath, args, {
      cwd: folder,
      env: { ...userEnvironment(), PORT: '0' },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
  const { importSource } = await import('./source.js');
  const { freePortBase } = await importSource('libs/local-stack/src/processes/ports.ts');
  const children = [start(cli('up', '--port-base', String(await freePortBase())))];
  try {
    await step(process.execPath, cli('status', '--wait', '300'), folder);
    children.unshift(start(['node_modules/countersign/examples/own-core/adapter.mjs']));
    const { value: line = '' } = await createInterface(children[0].stdout)[Symbol.asyncIterator]().next();
    for (const domain of ['position-keeping', 'general-ledger']) {
      await step(process.execPath, cli('contract-test', domain, '--address', line.split(' ').at(-1)), folder);
    }
  } finally {
    for (const child of children) if (child.kill()) await once(child, 'exit');
  }
}

async function step(command, args, cwd) {
  const code = await run(command, args, { cwd, env: userEnvironment() });
  if (code !== 0) throw new Error(`"${command} ${args.join(' ')}" exited with code ${code}.`);
}

/** Without what `npm run` adds, which would point npm and PATH back at this checkout. */
function userEnvironment() {
  const { npm_config_local_prefix, PATH, ...env } = process.env;
  const folders = PATH.split(path.delimiter).filter(
    (folder) => !folder.startsWith(npm_config_local_prefix ?? root),
  );
  // The last turns off the telemetry in a dependency's install script.
  return { ...env, PATH: folders.join(path.delimiter), SCARF_ANALYTICS: 'false' };
}
