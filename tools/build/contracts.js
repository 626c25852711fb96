import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { fromRoot, root } from '../workspace.js';
import { listTree, publishFolder } from './files.js';

const GENERATED = 'libs/contracts/src/generated';

/** Generates TypeScript from proto/. */
export default async function buildContracts() {
  const outputs = await publishFolder(GENERATED, (scratch) => {
    const buf = fromRoot('node_modules/@bufbuild/buf/bin/buf');
    execFileSync(process.execPath, [buf, 'generate', '--output', scratch], { cwd: root, stdio: 'pipe' });
    return path.join(scratch, GENERATED);
  });
  return { inputs: ['buf.yaml', 'buf.gen.yaml', ...listTree('proto')], outputs };
}
