import type { Who } from '@countersign/harness';
import type { Fresh } from '../fresh.js';

/**
 * A request's fields. A route takes those that its path names from there, and the others as its query or its body.
 * `body` and `headers` are sent as they are.
 */
export type Fields = Record<string, unknown>;

/** By `METHOD /path` or `Service.Method`, with ` | ` between those that take the same fields, and any `(variant)`. */
export type Rows<Context = Fresh> = Record<string, [Who, ((context: Context) => object | Promise<object>)?]>;

export function form({ name, content }: { name: string; content: string }): Fields {
  const body = new FormData();
  body.append(name, new Blob([content]), name);
  return { body };
}
