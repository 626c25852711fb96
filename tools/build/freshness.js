import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { fromRoot, readJson, root } from '../workspace.js';
import { listTree, writeAtomically } from './files.js';

const SHARED_INPUTS = ['package.json', 'tsconfig.base.json', ...listTree('tools/build')];

const recordOf = (target) => fromRoot('dist/.builds', `${target}.json`);

/** Whether the target's last build left all its outputs, and nothing that it read has changed since. */
export function isFresh(target) {
  if (!existsSync(recordOf(target))) return false;
  const { startedAt, inputs, outputs } = readJson(recordOf(target));
  const unchanged = (file) => statSync(fromRoot(file), { throwIfNoEntry: false })?.ctimeMs < startedAt;
  return (
    outputs.every((file) => existsSync(fromRoot(file))) && [...SHARED_INPUTS, ...inputs].every(unchanged)
  );
}

/** Installed packages are left out: package.json pins their versions. */
export function recordBuild(target, { startedAt, inputs, outputs }) {
  const ours = (files) =>
    files.map((file) => path.relative(root, fromRoot(file))).filter((file) => !file.includes('node_modules'));
  writeAtomically(
    recordOf(target),
    JSON.stringify({ startedAt, inputs: ours(inputs), outputs: ours(outputs) }),
  );
}
