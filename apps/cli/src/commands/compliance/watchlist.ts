import type { EntryChange, WatchlistVersion } from '@countersign/client';
import { readNamedFile } from '../../input/read-file.js';
import type { UserOptions } from '../../options.js';
import { printProgress, printResult, table } from '../../output/print.js';
import { allItems } from '../../system/all-pages.js';
import { clientOf } from '../../system/system.js';

type Options = UserOptions & { source?: string };
type Decision = Options & { reason: string };

const screeningOf = async (options: Options) => (await clientOf(options)).screening;

export async function load(options: Options, paths: string[]): Promise<void> {
  const files = await Promise.all(paths.map(readNamedFile));
  const { items } = await (await screeningOf(options)).importLists(files, options.source);
  for (const warning of items.flatMap(({ warnings }) => warnings)) printProgress(`Warning: ${warning}`);
  const lists = items.map((item) => ({ ...item.list, warnings: item.warnings }));
  printResult(options, lists, lists.map(describe).join('\n'));
  // A nightly job must not take a list that waits for one that is in force.
  if (lists.some(({ state }) => state === 'waiting')) process.exitCode = 1;
}

export async function list(options: Options): Promise<void> {
  const screening = await screeningOf(options);
  const { source } = options;
  const { items: current, problems } = await screening.lists();
  const items = source
    ? await allItems<WatchlistVersion>((last, limit) =>
        screening.versions(source, { before: last?.version, limit }),
      )
    : current;
  const rows = items.map((each) => [
    each.source,
    `version ${each.version}`,
    each.state,
    `${each.entries} entries`,
    `imported ${each.confirmedAt}`,
  ]);
  const waits = problems.map((each) => `Payments wait: ${each.source || 'every list'} is ${each.problem}.`);
  printResult(options, { items, problems }, [table(rows) || 'No list is loaded.', ...waits].join('\n'));
}

export async function changes(options: Options, source: string, version: number): Promise<void> {
  const screening = await screeningOf(options);
  const all = [];
  for (const change of ['removed', 'changed', 'added'] as const) {
    const entries = await allItems<EntryChange>((last, limit) =>
      screening.changes({ source, version }, { change, after: last?.id, limit }),
    );
    for (const entry of entries) all.push({ change, ...entry });
  }
  const rows = all.map(({ change, id, before, after }) => [change, id, (after ?? before)?.name ?? '']);
  printResult(options, all, table(rows));
}

export const approve = decide(true);
export const refuse = decide(false);

function decide(isApproved: boolean) {
  return async (options: Decision, source: string, version: number): Promise<void> => {
    const decision = { approve: isApproved, reason: options.reason };
    const decided = await (await screeningOf(options)).decide({ source, version }, decision);
    printResult(options, decided, describe(decided));
  };
}

function describe({
  source,
  version,
  state,
  entries,
  difference,
  heldBecause = '',
}: WatchlistVersion): string {
  const { added, changed, removed } = difference;
  const subject = `Version ${version} of ${source} (${entries} entries: ${added} added, ${changed} changed, ${removed} removed)`;
  if (state !== 'waiting') return `${subject} is ${state.replace('-', ' ')}.`;
  return [
    `${subject} is not in force, and waits for a compliance supervisor. ${heldBecause}`,
    `  countersign watchlist changes ${source} ${version}`,
    `  countersign watchlist approve ${source} ${version} --reason TEXT`,
  ].join('\n');
}
