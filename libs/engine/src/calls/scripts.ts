import { BpmnError, type JsonObject } from '@countersign/bpmn';
import type { HandlerContext } from '@countersign/handlers';
import { ScriptError, type Sandbox } from '@countersign/sandbox';
import { JAVA_HABITS } from './java-habits.js';

export async function runScript(
  sandbox: Sandbox,
  { source, storesGlobals }: { source: string; storesGlobals?: boolean },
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
    const keep = storesGlobals ? execution.setVariable : undefined;
    return await sandbox.run({ source, variables, objects, prelude: JAVA_HABITS, keep }, signal);
  } catch (error) {
    throw error instanceof ScriptError && error.code ? new BpmnError(error.code, error.message) : error;
  }
}

/** Scripts written for Java read `task.assignee` as well as `task.getAssignee()`. */
function withProperties(api: object): object {
  const getters = Object.entries(api).filter(([name]) => /^get(?!Variable|Transient)/.test(name)) as [
    string,
    () => unknown,
  ][];
  const properties = getters.map(
    ([name, get]) => [name.charAt(3).toLowerCase() + name.slice(4), get()] as const,
  );
  return { ...api, ...Object.fromEntries(properties) };
}
