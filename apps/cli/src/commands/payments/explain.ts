import type { Timeline, TimelineEntry } from '@countersign/client';
import type { UserOptions } from '../../options.js';
import { formatDuration } from '../../output/duration.js';
import { describeAmount, temporalWebLink } from '../../output/payment-text.js';
import { printResult, table } from '../../output/print.js';
import { requireSystem } from '../../system/system.js';

export default async function explain(options: UserOptions, id: string): Promise<void> {
  const system = await requireSystem(options);
  const timeline = await system.client(options.as).getTimeline(id);
  const links = {
    temporalWeb: temporalWebLink(system.urls, timeline),
    console: new URL(`/payments/${encodeURIComponent(id)}`, system.urls.console).href,
  };
  printResult(options, { ...timeline, links }, describe(timeline, links));
}

function describe(timeline: Timeline, links: { temporalWeb: string; console: string }): string {
  const { saga, correlationId, status, payment, explanation, entries, journal, unreachable } = timeline;
  const { standing, waitsFor, since, nextAction } = explanation;
  const summary = [
    ['Where it is', standing],
    ['Waits for', waitsFor ? `${waitsFor}${since ? `; since ${since}` : ''}` : 'Nothing'],
    ['Next action', nextAction],
    ...(unreachable.length > 0
      ? [['Not shown', `What ${unreachable.join(' and ')} recorded: no answer came`]]
      : []),
    ['Temporal Web', links.temporalWeb],
    ['Console', links.console],
  ];
  const lines = journal.flatMap(({ kind, lines: posted }) =>
    posted.map(({ direction, amount, accountId }) => [kind, direction, describeAmount(amount), accountId]),
  );
  return [
    `The ${saga} ${correlationId}${payment ? `, of the payment ${payment}` : ''}: ${status}\n${table(summary)}`,
    `Timeline\n${table(entries.map(row))}`,
    ...(lines.length > 0 ? [`Journal\n${table(lines)}`] : []),
  ].join('\n\n');
}

function row({ kind, title, outcome, detail = '', at = '', tookMs }: TimelineEntry): string[] {
  return [
    at,
    kind === 'undo' ? `Undo: ${title}` : title,
    outcome,
    tookMs === undefined ? '' : formatDuration(tookMs),
    detail,
  ];
}
