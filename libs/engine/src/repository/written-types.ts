import type { ProcessModel, XmlElement } from '@countersign/bpmn';

/** Each mention of `data`, with the type if it is a call that names one outright. */
const DATA = /\bdata\b(?:\s*\.\s*\w+\s*\(\s*(['"])([\p{L}\p{N}_.-]+)\1\s*[,)])?/gu;

/** The record types whose schemas a process is subject to. It errs towards `*`, which stands for any. */
export function recordTypesOf(model: ProcessModel, file: XmlElement): string[] {
  const hasHandlers = [...model.nodes.values()].some(
    ({ handlers, processor: { traits } }) => traits?.handler ?? traits?.listenerHandlers?.[0] ?? handlers[0],
  );
  if (hasHandlers) return ['*'];
  const process = file.peek('process').filter((element) => element.attribute('id') === model.key);
  const mentions = process.flatMap(scriptsIn).flatMap((script) => [...script.matchAll(DATA)]);
  return [...new Set(mentions.map(([, , type = '*']) => type))];
}

/** Flowable gives a listener's script as a field. */
function scriptsIn(element: XmlElement): string[] {
  const isScript = /^(vendor:)?script$/.test(element.name);
  if (isScript) return [element.text];
  if (element.name === 'vendor:field' && element.attribute('name') === 'script')
    return [element.attribute('stringValue') ?? element.text];
  return element.children(() => true).flatMap(scriptsIn);
}
