import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

const FILES = ['sdn.csv', 'alt.csv', 'add.csv', 'sdn_comments.csv'];

export async function readOfac(folder: string): Promise<{ name: string; content: Buffer<ArrayBuffer> }[]> {
  try {
    return await Promise.all(
      FILES.map(async (name) => ({ name, content: await readFile(join(folder, name)) })),
    );
  } catch (cause) {
    throw new Error(
      `This needs OFAC's ${FILES.join(', ')} in ${folder}, or in the folder that --ofac names.`,
      { cause },
    );
  }
}
