import { ELEMENTS } from '../elements/index.js';
import { defaultStart, readScope } from '../elements/scope.js';
import { principalsIn } from '../elements/task-people.js';
import type { Flow, FlowNode, ProcessModel } from '../model.js';
import { readCondition } from './condition.js';
import { isActivity, isSubProcess, readListeners, readNode } from './read-node.js';
import { splitList, type Reader } from './reader.js';
import { linkUnseen } from './unseen-links.js';
import type { XmlElement } from './xml.js';

const ID = /^[\p{L}_][\p{L}\p{N}_.-]{0,254}$/u;

/** The graph comes from `sourceRef` and `targetRef` alone, since many files have no `<outgoing>`. */
export function readProcess(xml: XmlElement, reader: Reader): ProcessModel {
  const nodes = new Map<string, FlowNode>();
  const ids = new Set<string>();
  const containers: XmlElement[] = [];
  let unnamedFlows = 0;

  function claimId(element: XmlElement): string {
    const id = element.attribute('id') ?? '';
    if (!ID.test(id)) reader.refuse(element, `<${element.written}> needs an id that is an XML name.`);
    else if (ids.has(id)) reader.refuse(element, 'Another element has this id.');
    ids.add(id);
    return id;
  }

  function readContents(container: XmlElement, scope: FlowNode): void {
    containers.push(container);
    const members = new Map<string, [FlowNode, XmlElement]>();
    for (const element of container.children((name) => ELEMENTS.has(name))) {
      const node = readNode(element, scope, ELEMENTS.get(element.name)?.(element, reader) ?? {}, reader);
      nodes.set(claimId(element), node);
      members.set(node.id, [node, element]);
      scope.children.push(node);
      if (isSubProcess(node.type)) readContents(element, node);
    }
    // An element that cannot be run is refused once, and not again by each flow that touches it.
    const unsupported = new Set(container.idsOfUnreadChildren());
    const resolve = (element: XmlElement, attribute: string): FlowNode | undefined => {
      const id = element.attribute(attribute) ?? '';
      const [node] = members.get(id) ?? [];
      if (!node && !unsupported.has(id))
        reader.refuse(element, `Its ${attribute} "${id}" is not in this scope.`);
      return node;
    };

    for (const element of container.children('sequenceFlow')) {
      const [source, target] = [resolve(element, 'sourceRef'), resolve(element, 'targetRef')];
      // Flowable lets a flow go without an id.
      const id = element.attribute('id') ? claimId(element) : `flow ${++unnamedFlows}`;
      const flow = {
        id,
        condition: readCondition(element, reader),
        listeners: readListeners(element, 'take', reader),
      };
      if (source && target) connect({ ...flow, source, target }, element, reader);
    }
    for (const [node, element] of members.values()) {
      if (node.type === 'boundaryEvent') {
        node.attachedTo = resolve(element, 'attachedToRef');
        node.attachedTo?.boundaryEvents.push(node);
        if (node.attachedTo && !isActivity(node.attachedTo.type)) {
          reader.refuse(element, 'A boundary event belongs on an activity.');
        }
      }
      const defaultId = element.attribute('default');
      node.defaultFlow = node.outgoing.find(({ id }) => id === defaultId);
      if (defaultId && !node.defaultFlow && reader.problems.length === 0) {
        reader.refuse(element, `Its default flow "${defaultId}" does not leave it.`);
      }
    }
  }

  const root = readNode(xml, undefined, readScope(), reader);
  nodes.set(claimId(xml), root);
  readContents(xml, root);
  linkUnseen(nodes, containers, reader);
  const transaction = xml.attribute('countersign:transaction') ?? 'segment';
  if (transaction !== 'segment' && transaction !== 'activity') {
    reader.refuse(xml, 'A transaction is "segment" or "activity".');
  }
  const potential = xml.extensions('vendor:potentialStarter').flatMap(principalsIn);
  const starters = (kind: string, attribute: string) => [
    ...splitList(xml.attribute(attribute)),
    ...potential.flatMap((starter) => (starter.kind === kind ? starter.name : [])),
  ];
  return {
    key: root.id,
    name: root.name,
    documentation: xml.child('documentation')?.text ?? null,
    starters: {
      users: starters('user', 'vendor:candidateStarterUsers'),
      groups: starters('group', 'vendor:candidateStarterGroups'),
    },
    root,
    start: defaultStart(root) ?? root,
    transaction: transaction === 'activity' ? transaction : 'segment',
    nodes,
  };
}

function connect(flow: Flow, xml: XmlElement, reader: Reader): void {
  const { source, target } = flow;
  if (source.type === 'endEvent') reader.refuse(xml, 'No flow may leave an end event.');
  if (['startEvent', 'boundaryEvent'].includes(target.type)) {
    reader.refuse(xml, 'No flow may enter a start event or a boundary event.');
  }
  source.handlers.push(...[...flow.listeners, flow.condition].flatMap((code) => code?.handler ?? []));
  source.outgoing.push(flow);
  target.incoming.push(flow);
}
