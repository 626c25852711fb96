import path from 'node:path';
import { pathToFileURL } from 'node:url';
import buildBundle from './build/bundle.js';
import { fromRoot } from './workspace.js';

/** Bundles a TypeScript file of this workspace on demand, and returns the path of a file that Node can run. */
export async function bundleSource(entryPoint) {
  const name = path.relative(fromRoot(), fromRoot(entryPoint)).replace(/\.ts$/, '').replaceAll(path.sep, '-');
  await buildBundle(name, { [name]: fromRoot(entryPoint) }, 'dist/.source');
  return fromRoot('dist/.source', `${name}.js`);
}

/** Imports a TypeScript file of this workspace from plain JavaScript. */
export async function importSource(entryPoint) {
  return import(pathToFileURL(await bundleSource(entryPoint)).href);
}
