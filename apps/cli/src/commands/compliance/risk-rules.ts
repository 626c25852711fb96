import { text } from 'node:stream/consumers';
import type { RiskRules, RiskRulesChange } from '@countersign/client';
import { openFile } from '../../input/read-file.js';
import type { UserOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';
import { allPages } from '../../system/all-pages.js';
import { clientOf } from '../../system/system.js';

type RulesOptions = UserOptions & { comment?: string };

export async function show(options: RulesOptions, version?: string): Promise<void> {
  if (version !== undefined && !/^\d+$/.test(version))
    throw new Error(`Expected show, set, history or a version's number, but found ${version}.`);
  print(
    options,
    await (await clientOf(options)).riskRules.get(version === undefined ? undefined : Number(version)),
  );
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
  print(options, await (await clientOf(options)).riskRules.set({ ...change, comment: options.comment }));
}

export async function history(options: RulesOptions): Promise<void> {
  const { riskRules } = await clientOf(options);
  const items = await allPages((after) => riskRules.versions({ after }));
  const rows = items.map(({ version, setAt, setBy, comment }) => [String(version), setAt, setBy, comment]);
  printResult(options, { items }, table([['version', 'set at', 'by', 'comment'], ...rows]));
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
