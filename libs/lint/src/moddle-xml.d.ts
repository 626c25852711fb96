declare module 'moddle-xml' {
  export class Writer {
    constructor(options: { format: boolean });
    toXML(root: unknown): { xml: string };
  }
}
