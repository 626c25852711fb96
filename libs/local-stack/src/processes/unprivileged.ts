import { execute } from './execute.js';

export const isRoot = process.getuid?.() === 0;

export interface Account {
  uid: number;
  gid: number;
}

/** The account that PostgreSQL runs as when we are root, which it refuses to be. Anyone else runs it themselves. */
export async function unprivilegedAccount(): Promise<Account | undefined> {
  if (!isRoot) return undefined;
  // On macOS `nobody` is -2, printed as 4294967294, and Node takes only signed ids.
  const id = async (flag: string) => Number(await execute('/usr/bin/id', [flag, 'nobody'])) | 0;
  return { uid: await id('-u'), gid: await id('-g') };
}
