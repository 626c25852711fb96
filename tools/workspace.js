import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export const fromRoot = (...segments) => path.resolve(root, ...segments);

export const readJson = (file) => JSON.parse(readFileSync(fromRoot(file), 'utf8'));

/** Each library's import name, with the source file that it stands for. */
export const libraries = Object.fromEntries(
  Object.entries(readJson('tsconfig.base.json').compilerOptions.paths).map(([name, [file]]) => [
    name,
    fromRoot(file),
  ]),
);
