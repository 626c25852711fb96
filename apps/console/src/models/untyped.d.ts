declare module 'bpmn-auto-layout' {
  export function layoutProcess(xml: string): Promise<string>;
}

declare module 'dmn-js/lib/Modeler' {
  export interface View {
    id: string;
    name?: string;
    type: 'drd' | 'decisionTable' | 'literalExpression' | 'boxedExpression';
  }

  export default class Modeler {
    constructor(options: object);
    importXML(xml: string): Promise<{ warnings: Error[] }>;
    saveXML(options: { format: boolean }): Promise<{ xml: string }>;
    getViews(): View[];
    open(view: View): Promise<unknown>;
    on(event: 'views.changed', listener: (event: { views: View[]; activeView?: View }) => void): void;
    on(
      event: 'viewer.created',
      listener: (event: { viewer: { on(event: string, listener: () => void): void } }) => void,
    ): void;
    destroy(): void;
  }
}
