import { readFile, writeFile } from 'node:fs/promises';
import { faultOf } from '@countersign/audit';
import { decodeText } from '@countersign/bpmn';
import { chainsIn, type AuditVerification, type ExportedCase } from '@countersign/client';
import type { CommonOptions, UserOptions } from '../../options.js';
import { printProgress, printResult, table } from '../../output/print.js';
import { SERVICES, clientOf } from '../../system/system.js';

/** A witness of both trails is the services' own, joined by a comma. */
export async function verify(options: UserOptions & { witness?: string }): Promise<void> {
  const { audit } = await clientOf(options);
  const seen = options.witness?.split(',') ?? [];
  const trails = await Promise.all(
    SERVICES.map(async (service, index) => ({ service, ...(await audit.verify(service, seen[index])) })),
  );
  const whole = trails.every((trail) => trail.whole);
  const breaks = trails.flatMap(({ service, breaks }) => breaks.map((found) => ({ service, ...found })));
  const witness = trails.map(({ checkpoint }) => checkpoint?.witness ?? '').join();
  const rows = breaks.map(({ service, kind, subject, detail }) => [service, kind, subject ?? '', detail]);
  const text = [
    `The audit trail is ${whole ? 'whole' : 'not whole'}.`,
    table(trails.map((trail) => [trail.service, scopeOf(trail)])),
    whole
      ? `To show later that it was not cut back: countersign audit verify --witness ${witness}`
      : table(rows),
  ];
  printResult(options, { whole, breaks, witness, trails }, text.join('\n\n'));
  if (!whole) process.exitCode = 1;
}

function scopeOf({ checked: { entries, chains, checkpoints }, breakCount }: AuditVerification): string {
  return `entries: ${entries}, chains: ${chains}, checkpoints: ${checkpoints}, breaks: ${breakCount}`;
}

export async function exportCase(options: UserOptions & { out?: string }, id: string): Promise<void> {
  const exported = await (await clientOf(options)).audit.exportCase(id);
  const text = JSON.stringify(exported, null, 2);
  if (options.out) await writeFile(options.out, `${text}\n`, { mode: 0o600 });
  else console.log(text);

  const broken = chainsIn(exported).flatMap(({ subject, evidence }) =>
    evidence.breaks.map(({ detail }) => [subject, detail]),
  );
  const missing = (exported.payments?.timeline.unreachable ?? []).map((domain) => [
    domain,
    'It did not answer.',
  ]);
  if (broken.length + missing.length === 0) return;
  printProgress(`The export is not whole.\n\n${table([...broken, ...missing])}`);
  process.exitCode = 1;
}

/** Needs no stack. */
export async function check(options: CommonOptions & { keys?: string }, file: string): Promise<void> {
  const chains = chainsOf(file, decodeText(await readFile(file)));
  const pems = options.keys && (await readFile(options.keys, 'utf8'));
  const trusted = pems?.match(/-----BEGIN PUBLIC KEY-----[^-]+-----END PUBLIC KEY-----/g) ?? [];
  const breaks = chains.flatMap(({ subject, evidence }) => {
    const detail = faultOf(evidence, options.keys ? trusted : (evidence.proof?.publicKeys ?? []));
    return detail ? { subject, detail } : [];
  });
  const whole = breaks.length === 0;
  const signer = options.keys
    ? `a key in ${options.keys}`
    : 'a key that the file itself names; --keys names yours';
  const text = whole
    ? `Each chain in it is whole, and signed by ${signer}.`
    : `It is not whole.\n\n${table(breaks.map(({ subject, detail }) => [subject, detail]))}`;
  printResult(options, { whole, breaks }, text);
  if (!whole) process.exitCode = 1;
}

function chainsOf(file: string, text: string): ReturnType<typeof chainsIn> {
  try {
    const chains = chainsIn(JSON.parse(text) as ExportedCase);
    if (chains.length > 0 && chains.every(({ evidence }) => Array.isArray(evidence.entries))) return chains;
  } catch {
    // It is no JSON, or has another shape.
  }
  throw new Error(`${file} is not what "countersign audit export" writes.`);
}
