import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { cpus, totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { packageRoot } from '@countersign/runtime';
import { printTable, type Figure } from './figure.js';
import { mindingStolenTime } from './stolen-time.js';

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
  wide: () => import('./wide/compare.js'),
  split: () => import('./split/compare.js'),
};

const RESULTS = join(packageRoot(), 'dist', 'bench');
const DOCS_IMAGES = join(packageRoot(), 'docs', 'images');

const { values, positionals } = parseArgs({
  options: {
    out: { type: 'string', default: join(RESULTS, 'figures.json') },
    draw: { type: 'boolean' },
    images: { type: 'string' },
    ofac: { type: 'string', default: join(packageRoot(), '../shared/corpus/ofac') },
    scale: { type: 'string', default: '1' },
  },
  allowPositionals: true,
});

if (values.draw) await drawFiles(positionals);
else await run(positionals, Number(values.scale));

async function run(names: string[], scale: number): Promise<void> {
  if (!(scale > 0)) refuse('--scale takes a number above 0, such as 0.1 for a short trial.');
  const all = Object.keys(COMPARISONS);
  const chosen = (names.length > 0 ? names : all).map(
    (name) =>
      COMPARISONS[name] ?? refuse(`There is no comparison "${name}". Choose from: ${all.join(', ')}.`),
  );

  const machine = `${cpus().length} x ${cpus()[0]?.model ?? 'CPU'}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${machine}, Node.js ${process.version}`);
  await mkdir(dirname(values.out), { recursive: true });
  const figures: Figure[] = [];
  for (const load of chosen) {
    const { default: compare } = await load();
    figures.push(...(await mindingStolenTime(() => compare(scale, values.ofac))));
    // After each, so that a failure does not lose those before it.
    await writeFile(values.out, `${JSON.stringify(figures, null, 2)}\n`);
  }
  printTable(figures);
  console.log(`Wrote ${values.out}`);
  // A trial, or a part of the whole, must not replace the published charts.
  await draw(figures, scale === 1 && names.length === 0 ? DOCS_IMAGES : RESULTS);
}

async function drawFiles(files: string[]): Promise<void> {
  if (files.length === 0) refuse('--draw takes the JSON files of earlier runs.');
  const figures: Figure[] = [];
  for (const file of files) {
    const read = await readFile(file, 'utf8')
      .then((text) => JSON.parse(text) as Partial<Figure>[])
      .catch((error: unknown) => refuse(`Cannot read ${file}: ${(error as Error).message}`));
    if (!Array.isArray(read) || !read.every(({ metric }) => typeof metric === 'string'))
      refuse(`${file} is not a list of figures, as --out writes it.`);
    figures.push(...(read as Figure[]));
  }
  printTable(figures);
  await draw(figures, DOCS_IMAGES);
}

async function draw(figures: Figure[], usualFolder: string): Promise<void> {
  const { drawCharts } = await import('./charts/draw.js');
  await drawCharts(figures, values.images ?? usualFolder);
}

function refuse(reason: string): never {
  console.error(reason);
  process.exit(2);
}
