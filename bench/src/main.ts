import { writeFile } from 'node:fs/promises';
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { packageRoot } from '@countersign/runtime';
import { printTable, type Figure } from './figure.js';

const COMPARISONS: Record<
  string,
  () => Promise<{ default: (scale: number, ofac: string) => Promise<Figure[]> }>
> = {
  saga: () => import('./saga/compare.js'),
  bulk: () => import('./bulk/compare.js'),
  tasks: () => import('./engines/tasks.js'),
  jobs: () => import('./engines/jobs.js'),
  'multi-instance': () => import('./engines/multi-instance.js'),
  ledger: () => import('./ledger/compare.js'),
  overload: () => import('./overload/compare.js'),
  seam: () => import('./seam/compare.js'),
  inbox: () => import('./inbox/compare.js'),
};

const { values, positionals } = parseArgs({
  options: {
    out: { type: 'string' },
    ofac: { type: 'string', default: join(packageRoot(), '../shared/corpus/ofac') },
    scale: { type: 'string', default: '1' },
  },
  allowPositionals: true,
});
const scale = Number(values.scale);
if (!(scale > 0)) {
  console.error('--scale takes a number above 0, such as 0.1 for a short trial.');
  process.exit(2);
}
const names = positionals.length > 0 ? positionals : Object.keys(COMPARISONS);
const chosen = names.map((name) => {
  const load = COMPARISONS[name];
  if (load) return load;
  console.error(`There is no comparison "${name}". Choose from: ${Object.keys(COMPARISONS).join(', ')}.`);
  return process.exit(2);
});

const machine = `${cpus().length} x ${cpus()[0]?.model ?? 'CPU'}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${machine}, Node.js ${process.version}`);
const figures: Figure[] = [];
for (const load of chosen) figures.push(...(await (await load()).default(scale, values.ofac)));
printTable(figures);
if (values.out) await writeFile(values.out, `${JSON.stringify(figures, null, 2)}\n`);
