import { Script } from 'node:vm';
import {
  Form,
  XmlElement,
  compile,
  decodeText,
  type JsonObject,
  type ModelProblem,
  type ProcessModel,
} from '@countersign/bpmn';
import { readDecisions, type Decision } from '@countersign/dmn';
import { lintProcesses } from '@countersign/lint';
import type { FieldProblem } from '@countersign/runtime';
import type { Handlers } from '../calls/handlers.js';
import { refuseProblems } from '../denial.js';
import { RecordType, typeName } from '../records/record-types.js';
import { recordTypesOf } from './written-types.js';

export interface Resource {
  name: string;
  content: Buffer;
}

export interface Bundle {
  processes: { resourceName: string; model: ProcessModel; recordTypes: string[] }[];
  decisions: { resourceName: string; decision: Decision }[];
  /** By the form's id, and by its file's name. */
  forms: Map<string, Form>;
  recordTypes: Map<string, { resourceName: string; schema: JsonObject }>;
  /** What the linter found and did not refuse. */
  warnings: FieldProblem[];
}

const MAX_WARNINGS = 100;

/**
 * Reads the files of a deployment, or refuses them with every problem's file, line and element. `reviews` are the keys
 * that sagas ask for.
 */
export function readResources(resources: Resource[], handlers: Handlers, reviews: string[]): Bundle {
  const bundle: Bundle = {
    processes: [],
    decisions: [],
    forms: new Map(),
    recordTypes: new Map(),
    warnings: [],
  };
  const problems: FieldProblem[] = [];
  const names = new Set<string>();
  for (const resource of resources) {
    const { name } = resource;
    const messages = names.has(name) ? ['Another file has this name.'] : readInto(bundle, resource, handlers);
    for (const message of messages) problems.push({ field: name, message });
    names.add(name);
  }
  if (
    problems.length === 0 &&
    bundle.processes.length + bundle.decisions.length + bundle.recordTypes.size === 0
  ) {
    const message =
      'A deployment needs a BPMN file, a DMN file or a record type. A form is deployed with its model.';
    problems.push({ field: 'file', message });
  }
  refuseProblems(problems);

  for (const { name, content } of resources) {
    const models = bundle.processes
      .filter(({ resourceName }) => resourceName === name)
      .map(({ model }) => model);
    for (const finding of lintProcesses(decodeText(content), models, {
      reviews,
      forms: bundle.forms,
      others: bundle.processes.map(({ model }) => model),
    })) {
      (finding.severity === 'error' ? problems : bundle.warnings).push({
        field: name,
        message: located(finding),
      });
    }
  }
  refuseProblems(problems);
  return { ...bundle, warnings: bundle.warnings.slice(0, MAX_WARNINGS) };
}

function readInto(bundle: Bundle, { name, content }: Resource, handlers: Handlers): string[] {
  if (/\.(png|svg|jpe?g)$/i.test(name)) return [];
  const text = decodeText(content);
  if (/\.form$/i.test(name)) return complaintOf(() => readForm(bundle, name, text));
  if (/\.schema\.json$/i.test(name)) return complaintOf(() => readRecordType(bundle, name, text));
  if (/\.dmn(\d*\.xml)?$/i.test(name)) return readDmn(bundle, name, text).map(located);
  if (/\.(bpmn|xml)$/i.test(name)) return readBpmn(bundle, name, text, handlers).map(located);
  return ['Expected a .bpmn, .bpmn20.xml, .dmn, .form or .schema.json file, or a picture.'];
}

function readBpmn(bundle: Bundle, resourceName: string, text: string, handlers: Handlers): ModelProblem[] {
  const { processes, problems } = compile(text);
  if (processes.length === 0) return problems;
  const file = XmlElement.parse(text);
  for (const model of processes) {
    if (bundle.processes.some((other) => other.model.key === model.key)) {
      problems.push({ elementId: model.key, line: model.root.line, message: 'Another process has this id.' });
    }
    bundle.processes.push({ resourceName, model, recordTypes: recordTypesOf(model, file) });
    for (const { id, line, processor, handlers: listening } of model.nodes.values()) {
      const { handler = [], listenerHandlers = [], script } = processor.traits ?? {};
      const missing = [...new Set([handler, listenerHandlers, listening].flat())].filter(
        (name) => !handlers.has(name),
      );
      const messages = missing.map(whyMissing);
      // This only parses it.
      if (script)
        messages.push(
          ...complaintOf(() => new Script(script)).map((why) => `Its script is not JavaScript: ${why}`),
        );
      for (const message of messages) problems.push({ elementId: id, line, message });
    }
  }
  return problems;
}

/** `${a.b()}` names a handler unless `b` is a method that expressions have, and either may have been meant. */
function whyMissing(name: string): string {
  const [, method] = /^\w+\.([a-z]\w*)$/.exec(name) ?? [];
  return `No handler is registered as "${name}".${method ? ` Nor do expressions have a method "${method}".` : ''}`;
}

function readDmn(bundle: Bundle, resourceName: string, text: string): ModelProblem[] {
  const { decisions, problems } = readDecisions(text);
  const taken = new Set(bundle.decisions.map(({ decision }) => decision.key));
  for (const decision of decisions) {
    if (taken.has(decision.key))
      problems.push({ elementId: decision.key, line: 1, message: 'Another decision has this id.' });
    bundle.decisions.push({ resourceName, decision });
  }
  return problems;
}

function readForm({ forms }: Bundle, name: string, text: string): void {
  const form = Form.parse(text);
  if (forms.has(form.id)) throw new Error(`Another form has the id "${form.id}".`);
  forms.set(form.id, form).set(name, form);
}

function readRecordType({ recordTypes }: Bundle, fileName: string, text: string): void {
  const name = fileName.slice(0, -'.schema.json'.length);
  if (!typeName.safeParse(name).success)
    throw new Error('The file is named after its type, as Invoice.schema.json is.');
  const { schema } = new RecordType(JSON.parse(text) as JsonObject);
  recordTypes.set(name, { resourceName: fileName, schema });
}

function complaintOf(read: () => unknown): string[] {
  try {
    read();
    return [];
  } catch (error) {
    return [(error as Error).message];
  }
}

function located({ elementId, line, message }: ModelProblem): string {
  return `line ${line}${elementId ? `, "${elementId}"` : ''}: ${message}`;
}
