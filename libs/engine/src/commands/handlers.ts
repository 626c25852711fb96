import type { HandlerCall, HandlerResult, Json, JsonObject } from '@countersign/bpmn';

/** What a service task's `class` or `delegateExpression` names. What it returns goes to the `resultVariable`. */
export type Handler = (context: HandlerContext) => unknown;

export interface HandlerContext extends Omit<HandlerCall, 'type' | 'handler' | 'variables'> {
  getVariable(name: string): Json | undefined;
  setVariable(name: string, value: Json): void;
  /** Aborts when the engine gives up on this attempt. */
  signal: AbortSignal;
}

/** Less than the time for which the database lets a transaction sit idle. */
const TIME_LIMIT_MS = 30_000;

export class Handlers {
  private readonly byName: Map<string, Handler>;

  constructor(handlers: Record<string, Handler>) {
    this.byName = new Map(Object.entries(handlers));
  }

  has(name: string): boolean {
    return this.byName.has(name);
  }

  async call({ type, handler: name, variables, ...identity }: HandlerCall): Promise<HandlerResult> {
    const handler = this.byName.get(name);
    if (!handler) throw new Error(`No handler is registered as "${name}" on this node.`);
    const set = new Map<string, Json>();
    const giveUp = new AbortController();
    const context: HandlerContext = {
      ...identity,
      signal: giveUp.signal,
      getVariable: (variable) =>
        set.has(variable) || !Object.hasOwn(variables, variable)
          ? set.get(variable)
          : copy(variables[variable]),
      setVariable: (variable, value) => void set.set(variable, value),
    };
    let timer: NodeJS.Timeout | undefined;
    const tooLong = new Promise((_resolve, reject) => {
      timer = setTimeout(() => {
        reject(new Error(`The handler "${name}" took more than ${TIME_LIMIT_MS} ms.`));
        giveUp.abort();
      }, TIME_LIMIT_MS);
    });
    try {
      const value = await Promise.race([handler(context), tooLong]);
      return { value: copy(value), variables: copy(Object.fromEntries(set)) as JsonObject };
    } finally {
      clearTimeout(timer);
    }
  }
}

/** A handler holds no reference into the instance's state, and gives it only what JSON can keep. */
function copy(value: unknown): Json {
  return JSON.parse(JSON.stringify(value ?? null)) as Json;
}
