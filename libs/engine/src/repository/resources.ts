import { Form, FormError, compile, type ProcessModel } from '@countersign/bpmn';
import type { FieldProblem } from '@countersign/runtime';
import type { Handlers } from '../commands/handlers.js';
import { refuseProblems } from '../denial.js';

export interface Resource {
  name: string;
  content: Buffer;
}

export interface Bundle {
  processes: { resourceName: string; model: ProcessModel }[];
  /** By the form's id, and by its file's name. */
  forms: Map<string, Form>;
}

/** Reads the files of a deployment, or refuses them with every problem's file, line and element. */
export function readResources(resources: Resource[], handlers: Handlers): Bundle {
  const bundle: Bundle = { processes: [], forms: new Map() };
  const problems: FieldProblem[] = [];
  const names = new Set<string>();
  for (const resource of resources) {
    const { name } = resource;
    const messages = names.has(name) ? ['Another file has this name.'] : readInto(bundle, resource, handlers);
    for (const message of messages) problems.push({ field: name, message });
    names.add(name);
  }
  if (problems.length === 0 && bundle.processes.length === 0) {
    problems.push({
      field: 'file',
      message: 'A deployment needs a BPMN file. A form is deployed with its model.',
    });
  }
  refuseProblems(problems);
  return bundle;
}

function readInto(bundle: Bundle, { name, content }: Resource, handlers: Handlers): string[] {
  if (/\.(png|svg|jpe?g)$/i.test(name)) return [];
  if (/\.form$/i.test(name)) return readForm(bundle, name, decodeText(content));
  if (!/\.(bpmn|xml)$/i.test(name)) return ['Expected a .bpmn, .bpmn20.xml or .form file, or a picture.'];

  const { processes, problems } = compile(decodeText(content));
  for (const model of processes) {
    if (bundle.processes.some((other) => other.model.key === model.key)) {
      problems.push({ elementId: model.key, line: model.root.line, message: 'Another process has this id.' });
    }
    bundle.processes.push({ resourceName: name, model });
    for (const { id, line, processor } of model.nodes.values()) {
      const handler = processor.traits?.handler;
      if (handler !== undefined && !handlers.has(handler)) {
        problems.push({ elementId: id, line, message: `No handler is registered as "${handler}".` });
      }
    }
  }
  return problems.map(
    ({ elementId, line, message }) => `line ${line}${elementId ? `, "${elementId}"` : ''}: ${message}`,
  );
}

function readForm({ forms }: Bundle, name: string, text: string): string[] {
  try {
    const form = Form.parse(text);
    if (forms.has(form.id)) return [`Another form has the id "${form.id}".`];
    forms.set(form.id, form).set(name, form);
    return [];
  } catch (error) {
    if (error instanceof FormError) return [error.message];
    throw error;
  }
}

/** By its byte order mark, or else its XML declaration, or else as UTF-8. */
export function decodeText(content: Buffer): string {
  const head = content.toString('latin1', 0, 200);
  if (head.startsWith('\xff\xfe')) return new TextDecoder('utf-16le').decode(content);
  if (head.startsWith('\xfe\xff')) return new TextDecoder('utf-16be').decode(content);
  const declared = /^<\?xml[^>]*encoding=["'](iso-8859-(?:1|2|15)|windows-125[0-8])["']/i.exec(head)?.[1];
  return new TextDecoder(declared ?? 'utf-8').decode(content);
}
