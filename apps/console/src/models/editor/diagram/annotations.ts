import type { Report } from '@countersign/lint';
import { transactionsOf } from '../findings.js';
import type { BpmnModeler } from './modeler.js';

const TYPE = 'annotation';
const LEGIBLE = { min: 0.85, max: 1 };
const MOST_NUMBERS = 3;

/**
 * Draws a report on its diagram: each finding, which transactions run each activity, and where they commit. The
 * transaction numbered `chosen` stands out. Returns the way to take it all off again.
 */
export function annotate(modeler: BpmnModeler, report: Report, chosen: number | undefined): () => void {
  const [canvas, elements, overlays] = [
    modeler.get('canvas'),
    modeler.get('elementRegistry'),
    modeler.get('overlays'),
  ];
  const marked: [string, string][] = [];
  const isDrawn = (id: string | undefined): id is string => !!elements.get(id ?? '')?.parent;
  function label(id: string, className: string, textContent: string, title: string, position: object): void {
    const html = Object.assign(document.createElement('div'), {
      className: `annotation ${className}`,
      textContent,
      title,
    });
    if (isDrawn(id)) overlays.add(id, TYPE, { position, html, scale: LEGIBLE });
  }
  function mark(id: string, marker: string): void {
    if (!isDrawn(id)) return;
    canvas.addMarker(id, marker);
    marked.push([id, marker]);
  }

  const transactions = transactionsOf(report);
  const runBy = new Map<string, string[]>();
  transactions.forEach(({ from, runs, until }, index) => {
    const activities = [from, ...runs].filter((id) =>
      elements.get(id)?.businessObject.$instanceOf('bpmn:Activity'),
    );
    for (const id of new Set(activities)) runBy.set(id, [...(runBy.get(id) ?? []), `T${index + 1}`]);
    if (chosen === index + 1) for (const id of [from, ...runs, ...until]) mark(id, 'in-transaction');
  });
  for (const [id, numbers] of runBy) {
    const text = numbers.slice(0, MOST_NUMBERS).join(' ') + (numbers.length > MOST_NUMBERS ? ' …' : '');
    label(id, 'runs', text, `Runs in ${numbers.join(', ')}`, { bottom: 9, left: 8 });
  }
  for (const id of new Set(transactions.flatMap(({ until }) => until)))
    label(id, 'commits', 'commit', 'A transaction commits here', { top: -13, left: 26 });

  for (const id of new Set(report.findings.map(({ elementId }) => elementId).filter(isDrawn))) {
    const found = report.findings.filter(({ elementId }) => elementId === id);
    const severity = found.some((each) => each.severity === 'error') ? 'error' : 'warning';
    label(id, severity, '!', found.map(({ message }) => message).join('\n'), { top: -12, right: 10 });
    mark(id, `has-${severity}`);
  }

  return () => {
    overlays.remove({ type: TYPE });
    for (const [id, marker] of marked) if (elements.get(id)) canvas.removeMarker(id, marker);
  };
}
