import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '@countersign/bpmn';
import { lint } from '@countersign/lint';
import { BPMN_FILE, filesOf } from '../corpus/files.js';
import { failed, type Result } from './result.js';

const NOT_EXECUTABLE = /\bisExecutable="false"/g;

/**
 * Each file must be accepted, or refused with an element and a reason. Most are drawings marked as not executable,
 * which says little about the reader, so those are read once more with the mark removed.
 */
export function readMiwg(corpus: string): Result[] {
  return filesOf(corpus, 'miwg', BPMN_FILE).map((name) => {
    try {
      const xml = decodeText(readFileSync(join(corpus, name)));
      const executable = xml.replace(NOT_EXECUTABLE, 'isExecutable="true"');
      const again = executable === xml ? '' : ` | if executable, ${verdictOn(executable)}`;
      return { name, passed: true, detail: verdictOn(xml) + again };
    } catch (error) {
      return failed(name, error);
    }
  });
}

function verdictOn(xml: string): string {
  const refusals = lint(xml).findings.filter(({ severity }) => severity === 'error');
  const unreadable = refusals.find(({ message }) => message.includes('not well-formed'));
  if (unreadable) throw new Error(`It could not be read: ${unreadable.message}`);
  const [first] = refusals;
  if (!first) return 'accepted';
  const more = refusals.length > 1 ? ` (and ${refusals.length - 1} more)` : '';
  return `refused at line ${first.line}, "${first.elementId ?? 'definitions'}": ${first.message}${more}`;
}
