import { XmlElement, type FlowNode, type Form, type ProcessModel } from '@countersign/bpmn';

export interface LintOptions {
  /** The keys of models that sagas are known to ask for. */
  reviews?: readonly string[];
  /** By the key with which a task names them. A task whose form has no `decision` field is no vote. */
  forms?: ReadonlyMap<string, Form>;
  /** The processes of other files, into which a call may lead. */
  others?: readonly ProcessModel[];
}

/** A process under inspection: the graph that the engine would run, and the XML that it came from. */
export interface Subject extends LintOptions {
  model: ProcessModel;
  nodes: FlowNode[];
  /** The other processes of its file. */
  siblings: ProcessModel[];
  xmlOf(node: FlowNode): XmlElement | undefined;
  /** The process that a call activity calls, if it is at hand. */
  calledBy: (node: FlowNode) => ProcessModel | undefined;
}

export interface Rule {
  severity: 'error' | 'warning';
  check(subject: Subject): Iterable<[at: FlowNode, message: string]>;
}

export function subjectsOf(xml: string, processes: ProcessModel[], options: LintOptions): Subject[] {
  const sources = new Map(
    XmlElement.parse(xml)
      .children('process')
      .map((process) => [process.attribute('id'), process]),
  );
  const byKey = new Map([...(options.others ?? []), ...processes].map((model) => [model.key, model]));
  return processes.map((model) => {
    const source = sources.get(model.key);
    const byId = new Map((source ? withDescendants(source) : []).map((part) => [part.attribute('id'), part]));
    return {
      ...options,
      model,
      nodes: [...model.nodes.values()].filter((node) => node !== model.root),
      siblings: processes,
      xmlOf: ({ id }) => byId.get(id),
      calledBy: ({ processor }) => byKey.get(processor.traits?.calls ?? ''),
    };
  });
}

/** The nodes of a process, and of all that it calls at any depth. */
export function nodesReachedFrom(model: ProcessModel, { calledBy }: Subject): FlowNode[] {
  const nodes = new Set(model.nodes.values());
  const seen = new Set([model]);
  for (const node of nodes) {
    const called = calledBy(node);
    if (!called || seen.has(called)) continue;
    seen.add(called);
    for (const inner of called.nodes.values()) nodes.add(inner);
  }
  return [...nodes];
}

export function withDescendants(xml: XmlElement): XmlElement[] {
  return [xml, ...xml.children(() => true).flatMap(withDescendants)];
}

/** Up to three ids, quoted. */
export function named(nodes: readonly FlowNode[]): string {
  const ids = nodes.slice(0, 3).map(({ id }) => `"${id}"`);
  return new Intl.ListFormat('en-GB').format(nodes.length > 3 ? [...ids, `${nodes.length - 3} more`] : ids);
}
