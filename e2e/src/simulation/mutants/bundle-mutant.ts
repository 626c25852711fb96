import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '@countersign/runtime';
import type { BuildOptions, Plugin } from 'esbuild';
import type { simulate } from '../simulator.js';
import type { Mutant } from './mutants.js';

/** The simulation, bundled with a product from which the mutant's rule has been cut. No source file changes. */
export async function bundleMutant(mutant: Mutant): Promise<typeof simulate> {
  const root = packageRoot();
  const outfile = join(root, 'dist', '.source', `mutant-${mutant.name}-${process.pid}.js`);
  const { compile } = (await import(pathToFileURL(join(root, 'tools', 'build', 'bundle.js')).href)) as {
    compile: (options: BuildOptions) => Promise<unknown>;
  };
  await compile({
    entryPoints: ['e2e/src/simulation/simulator.ts'],
    outfile,
    write: true,
    plugins: [mutating(mutant, root)],
  });
  try {
    return ((await import(pathToFileURL(outfile).href)) as { simulate: typeof simulate }).simulate;
  } finally {
    await rm(outfile);
  }
}

function mutating({ name, edits }: Mutant, root: string): Plugin {
  const unapplied = new Set(edits);
  return {
    name: 'mutant',
    setup(bundler) {
      bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        const own = edits.filter(({ file }) => join(root, 'libs', file) === path);
        if (own.length === 0) return undefined;
        let contents = await readFile(path, 'utf8');
        for (const edit of own) {
          const pieces = contents.split(edit.from);
          if (pieces.length === 2) unapplied.delete(edit);
          contents = pieces.join(edit.to);
        }
        return { contents, loader: 'ts' };
      });
      bundler.onEnd(() => ({
        errors: [...unapplied].map(({ file, from }) => ({
          text: `The mutant ${name} no longer applies: expected libs/${file} to be bundled and to hold, exactly once: ${from}`,
        })),
      }));
    },
  };
}
