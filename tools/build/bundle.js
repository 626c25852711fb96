import * as esbuild from 'esbuild';
import { fromRoot, root } from '../workspace.js';
import { publish } from './files.js';

/**
 * Bundles entry points with our libraries into `outdir`. Installed packages stay outside, and what is behind a
 * dynamic import goes into a chunk of its own.
 */
export default async function buildBundle(name, entryPoints, outdir = 'dist') {
  const { outputFiles, metafile } = await compile({
    entryPoints: Object.entries(entryPoints).map(([out, file]) => ({ in: fromRoot(file), out })),
    outdir,
    splitting: true,
    chunkNames: `chunks/${name}/[name]-[hash]`,
    sourcemap: true,
  });
  // Chunks first, so that an entry point never names one that is not there yet.
  const isChunk = (file) => Number(file.path.includes(`/chunks/${name}/`));
  const files = outputFiles.toSorted((a, b) => isChunk(b) - isChunk(a));
  return { inputs: Object.keys(metafile.inputs), outputs: publish(files, `${outdir}/chunks/${name}`) };
}

/** Our source files that an entry point imports, at any depth. */
export async function sourcesOf(entryPoint) {
  return Object.keys((await compile({ entryPoints: [fromRoot(entryPoint)] })).metafile.inputs);
}

/** Runs esbuild as every bundle is built. It writes nothing unless told to. */
export function compile(options) {
  return esbuild.build({
    absWorkingDir: root,
    tsconfig: 'tsconfig.base.json',
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node26',
    // Node.js has had these since version 10. esbuild would turn each literal into a call of `new RegExp`.
    supported: { 'regexp-unicode-property-escapes': true },
    // Nest, TypeORM's migrations and Temporal's failures all go by the names of classes.
    keepNames: true,
    // package.json declares the libraries free of side effects, which lets a command load only what it uses.
    logOverride: { 'ignored-bare-import': 'error' },
    logLevel: 'silent',
    metafile: true,
    write: false,
    ...options,
  });
}
