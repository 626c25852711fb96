/** A model that was written by hand has no drawing, so it is given one. */
export async function withLayout(xml: string): Promise<string> {
  if (/<(\w+:)?BPMNShape\b/.test(xml)) return xml;
  const { layoutProcess } = await import('bpmn-auto-layout');
  return layoutProcess(withOutgoing(xml));
}

/** The layout follows `<incoming>` and `<outgoing>`, which Flowable's files leave out. */
function withOutgoing(xml: string): string {
  const file = new DOMParser().parseFromString(xml.trimStart(), 'text/xml');
  const byId = new Map([...file.querySelectorAll('[id]')].map((element) => [element.id, element]));
  for (const link of file.querySelectorAll('incoming, outgoing')) link.remove();
  for (const flow of file.querySelectorAll('sequenceFlow')) {
    for (const [end, name] of Object.entries({ sourceRef: 'outgoing', targetRef: 'incoming' })) {
      const link = Object.assign(file.createElementNS(flow.namespaceURI, name), { textContent: flow.id });
      byId.get(flow.getAttribute(end) ?? '')?.append(link);
    }
  }
  return new XMLSerializer().serializeToString(file);
}
