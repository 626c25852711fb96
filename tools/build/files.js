import fs from 'node:fs';
import path from 'node:path';
import { fromRoot } from '../workspace.js';

/**
 * Writes build outputs, given as `{ path, contents }`, and removes from `ownedFolder` whatever is not among them.
 * Returns their paths.
 */
export function publish(files, ownedFolder) {
  for (const file of files) writeAtomically(file.path, file.contents);
  const written = new Set(files.map((file) => file.path));
  for (const file of listFiles(ownedFolder)) {
    if (!written.has(file) && !file.endsWith('.partial')) fs.rmSync(file, { force: true });
  }
  return [...written];
}

/** A running program or a second build never sees half a file, and an unchanged file keeps its time stamp. */
export function writeAtomically(file, contents) {
  const bytes = Buffer.from(contents);
  if (fs.existsSync(file) && fs.readFileSync(file).equals(bytes)) return;
  const partial = `${file}.${process.pid}.partial`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(partial, bytes, { mode: bytes.toString('latin1', 0, 2) === '#!' ? 0o777 : 0o666 });
  fs.renameSync(partial, file);
}

/** Publishes what a tool writes into a scratch folder as the new contents of `folder`. */
export async function publishFolder(folder, writeInto) {
  fs.mkdirSync(fromRoot('dist'), { recursive: true });
  const scratch = fs.mkdtempSync(fromRoot('dist/.scratch-'));
  try {
    const written = (await writeInto(scratch)) ?? scratch;
    const files = listFiles(written).map((file) => ({
      path: fromRoot(folder, path.relative(written, file)),
      contents: fs.readFileSync(file),
    }));
    return publish(files, folder);
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

/** A folder and all that is in it. Folders count as inputs, because adding a file changes one. */
export function listTree(folder) {
  if (!fs.existsSync(fromRoot(folder))) return [];
  return ['.', ...fs.readdirSync(fromRoot(folder), { recursive: true })].map((name) =>
    fromRoot(folder, name),
  );
}

function listFiles(folder) {
  return listTree(folder).filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
}
