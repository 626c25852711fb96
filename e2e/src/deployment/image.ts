import { cp, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { packageRoot } from '@countersign/runtime';

export interface Image {
  folder: string;
  env: Record<string, string>;
  entrypoint: string[];
  healthcheck: string[];
}

/** Lays the Dockerfile's last stage out in a folder, with this checkout's build in place of its first. */
export async function layOutImage(folder: string): Promise<Image> {
  const dockerfile = await readFile(join(packageRoot(), 'Dockerfile'), 'utf8');
  const stage = dockerfile.slice(dockerfile.lastIndexOf('\nFROM '));
  const pairs = (pattern: RegExp) =>
    [...stage.matchAll(pattern)].map(([, a = '', b = '']) => [a, b] as const);
  const command = (pattern: RegExp) => JSON.parse(pattern.exec(stage)?.[1] ?? '') as string[];

  for (const [from, to] of pairs(/^COPY --from=build \/source\/(\S+) (\S+)$/gm)) {
    const [source, target] = [join(packageRoot(), from), join(folder, to)];
    await (from === 'node_modules'
      ? symlink(source, target)
      : cp(source, target, { recursive: true, filter: (path) => !path.includes('/dist/.') }));
  }
  return {
    folder,
    env: Object.fromEntries(pairs(/^ENV (\w+)=(.*)$/gm)),
    entrypoint: command(/^ENTRYPOINT (.*)$/m),
    healthcheck: command(/^HEALTHCHECK .* CMD (\[.*)$/m),
  };
}
