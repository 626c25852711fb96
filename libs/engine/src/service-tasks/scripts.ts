import { BpmnError, type JsonObject } from '@countersign/bpmn';
import { ScriptError, type Sandbox } from '@countersign/sandbox';
import type { HandlerContext } from '@countersign/handlers';

/** `BpmnError` is also where the scripts of Flowable's and Camunda's models look for it, and lists have Java's methods. Printing goes nowhere. */
const PRELUDE = `
  globalThis.BpmnError = class extends Error {
    constructor(code, message) { super(message); this.code = String(code); }
  };
  const engine = { engine: { delegate: { BpmnError } } };
  globalThis.org = { flowable: engine, activiti: engine, camunda: { bpm: engine }, operaton: { bpm: engine } };
  for (const [name, value] of Object.entries({
    size() { return this.length; },
    isEmpty() { return this.length === 0; },
    get(index) { return this[index]; },
    contains(item) { return this.includes(item); },
    add(...args) { args.length > 1 ? this.splice(args[0], 0, args[1]) : this.push(args[0]); return true; },
  })) Object.defineProperty(Array.prototype, name, { value, writable: true, configurable: true });
  globalThis.print = () => {};
  globalThis.console = { log: print, info: print, warn: print, error: print };`;

export async function runScript(
  sandbox: Sandbox,
  source: string,
  variables: JsonObject,
  context: HandlerContext,
): Promise<unknown> {
  const { execution, task, data, commit, raise, idempotencyKey, signal } = context;
  const objects = {
    execution: withProperties(execution),
    data,
    ctx: { commit, raise, idempotencyKey },
    ...(task && { task: withProperties(task) }),
  };
  try {
    return await sandbox.run({ source, variables, objects, prelude: PRELUDE }, signal);
  } catch (error) {
    throw error instanceof ScriptError && error.code ? new BpmnError(error.code, error.message) : error;
  }
}

/** Scripts written for Java read `task.assignee` as well as `task.getAssignee()`. */
function withProperties(api: object): object {
  const getters = Object.entries(api).filter(([name]) => /^get(?!Variable)/.test(name)) as [
    string,
    () => unknown,
  ][];
  const properties = getters.map(
    ([name, get]) => [name.charAt(3).toLowerCase() + name.slice(4), get()] as const,
  );
  return { ...api, ...Object.fromEntries(properties) };
}
