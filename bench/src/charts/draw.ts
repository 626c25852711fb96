import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Figure } from '../figure.js';
import { splitChart } from './split.js';
import { targetsChart } from './targets.js';

/** Writes each chart for which there are figures. Of two figures with one name, the later counts. */
export async function drawCharts(figures: Figure[], folder: string): Promise<void> {
  const latest = [...new Map(figures.map((figure) => [figure.metric, figure])).values()];
  await mkdir(folder, { recursive: true });
  for (const [name, svg] of Object.entries({ targets: targetsChart(latest), split: splitChart(latest) })) {
    if (!svg) continue;
    const file = join(folder, `${name}.svg`);
    await writeFile(file, svg);
    console.log(`Drew ${file}`);
  }
}
