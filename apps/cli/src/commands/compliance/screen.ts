import type { WatchlistMatch } from '@countersign/client';
import type { UserOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';
import { clientOf } from '../../system/system.js';

type Options = UserOptions & { birthDate?: string; address?: string; identifier?: string[] };

/** A hit is an answer, not a failure, so it exits 0. */
export default async function screen(options: Options, words: string[]): Promise<void> {
  const { birthDate, address, identifier: identifiers } = options;
  const { screening } = await clientOf(options);
  const result = await screening.screen({ name: words.join(' '), birthDate, address, identifiers });
  const { length } = result.matches;
  const heading = `A hit, with ${length} ${length === 1 ? 'match' : 'matches'}:`;
  printResult(
    options,
    result,
    result.hit ? `${heading}\n${table(result.matches.flatMap(rowsOf))}` : 'No hit.',
  );
}

function rowsOf(match: WatchlistMatch): string[][] {
  const { score, entryName, entryId, source, listVersion, matchedName, words, evidence } = match;
  const details = [
    ...(matchedName === entryName ? [] : [`alias: ${matchedName}`]),
    `words: ${words.map(({ screened, listed, how }) => `${screened} = ${listed} (${how})`).join(', ')}`,
    ...evidence.map(({ kind, agrees, listed }) => `${kind} ${agrees ? 'agrees' : 'differs'}: ${listed}`),
  ];
  return [
    [score.toFixed(2), `${entryName}, entry ${entryId} of ${source} version ${listVersion}`],
    ...details.map((detail) => ['', detail]),
  ];
}
