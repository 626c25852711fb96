import { text } from 'node:stream/consumers';
import type { CountersignClient, RiskRules, RiskRulesChange } from '@countersign/client';
import { allPages } from '../../system/all-pages.js';
import { printResult, table, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';
import { openFile } from '../files/check-payment-file.js';

type RulesOptions = CommonOptions & { as: string; comment?: string };

export async function show(options: RulesOptions, version?: string): Promise<void> {
  if (version !== undefined && !/^\d+$/.test(version))
    throw new Error(`Expected show, set, history or a version's number, but found ${version}.`);
  print(options, await (await connect(options)).get(version === undefined ? undefined : Number(version)));
}

export async function set(options: RulesOptions, path: string): Promise<void> {
  const content = await text(await openFile(path));
  let change: RiskRulesChange;
  try {
    change = JSON.parse(content) as RiskRulesChange;
  } catch (cause) {
    throw new Error(`${path} is not JSON: ${(cause as Error).message}`, { cause });
  }
  // The file's own comment is that of the version which it was saved from.
  print(options, await (await connect(options)).set({ ...change, comment: options.comment }));
}

export async function history(options: RulesOptions): Promise<void> {
  const rules = await connect(options);
  const items = await allPages((after) => rules.versions({ after }));
  const rows = items.map(({ version, setAt, setBy, comment }) => [String(version), setAt, setBy, comment]);
  printResult(options, { items }, table([['version', 'set at', 'by', 'comment'], ...rows]));
}

async function connect(options: RulesOptions): Promise<CountersignClient['riskRules']> {
  return (await requireStack(options)).client(options.as).riskRules;
}

function print(options: RulesOptions, ruleSet: RiskRules): void {
  const rows = ruleSet.rules.map(({ id, kind, action, account = 'all', currency = 'all', ...figures }) => {
    const terms = Object.entries(figures).map(([name, value]) => `${name} ${value}`);
    return [id, kind, action, account, currency, terms.join(', ')];
  });
  const heading = `Version ${ruleSet.version}, set by ${ruleSet.setBy} at ${ruleSet.setAt}`;
  printResult(
    options,
    ruleSet,
    `${heading}\n${table([['id', 'kind', 'action', 'account', 'currency', 'terms'], ...rows])}`,
  );
}
