import { basename } from 'node:path';
import { Form, FormError, compile, decodeText, type ModelProblem } from '@countersign/bpmn';
import { readDecisions } from '@countersign/dmn';
import { asRefusal, lint, type Report, type Segment } from '@countersign/lint';
import { readNamedFile } from '../../input/read-file.js';
import type { CommonOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';

type FileReport = Report & { file: string };

const TRIGGERS: Record<Segment['trigger'], string> = { start: 'start at', wait: 'after', job: 'job at' };

export default async function lintFiles(
  options: CommonOptions & { strict?: boolean },
  paths: string[],
): Promise<void> {
  const texts = await Promise.all(paths.map(async (path) => decodeText((await readNamedFile(path)).content)));
  const forms = new Map<string, Form>();
  // Forms come first, since they say which tasks are votes.
  const others = paths.map((path, index) => readOtherFile(path, texts[index] ?? '', forms));
  const processes = texts.flatMap((text, index) => (others[index] ? [] : compile(text).processes));
  const files = paths.map((file, index): FileReport => {
    const problems = others[index];
    if (problems) return { file, processes: [], findings: problems.map(asRefusal) };
    return { file, ...lint(texts[index] ?? '', { forms, others: processes }) };
  });

  const findings = files.flatMap((file) => file.findings);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const warnings = findings.length - errors;
  const summary = `${counted(errors, 'error')}, ${counted(warnings, 'warning')}`;
  const described = files.filter((file) => file.processes.length + file.findings.length > 0).map(describe);
  printResult(options, { files, errors, warnings }, [...described, summary].join('\n\n'));
  if (errors > 0 || (options.strict && warnings > 0)) process.exitCode = 1;
}

/** The problems of a form or a decision file. Any other file is BPMN. */
function readOtherFile(path: string, text: string, forms: Map<string, Form>): ModelProblem[] | undefined {
  if (/\.dmn(\d*\.xml)?$/i.test(path)) return readDecisions(text).problems;
  if (!/\.form$/i.test(path)) return undefined;
  try {
    const form = Form.parse(text);
    forms.set(form.id, form).set(basename(path), form);
    return [];
  } catch (error) {
    if (error instanceof FormError) return [{ elementId: undefined, line: 1, message: error.message }];
    throw error;
  }
}

function describe({ file, processes, findings }: FileReport): string {
  return [
    file,
    ...processes.flatMap(({ key, segments }) => [
      `Transactions of ${key}:`,
      table(
        segments.map(({ trigger, from, runs, until }) => [
          `${TRIGGERS[trigger]} ${from}`,
          `${runs.length > 0 ? `runs ${runs.join(', ')}; ` : ''}commits at ${until.join(', ') || 'the end'}`,
        ]),
      ),
    ]),
    ...findings.map(
      ({ line, severity, elementId, message, rule }) =>
        `${file}:${line}: ${severity}${elementId ? ` at "${elementId}"` : ''}: ${message} (${rule})`,
    ),
  ].join('\n');
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
