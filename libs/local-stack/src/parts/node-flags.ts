/** Eight seconds into a lull, V8's memory reducer would throw away compiled code, and slow the next burst by a fifth. */
export const NODE_FLAGS = ['--enable-source-maps', '--no-memory-reducer'];

/** On a large machine V8 lets garbage grow to several times the task service's 50 MiB of live objects. */
export const TASKS_NODE_FLAGS = ['--max-semi-space-size=8', '--heap-growing-percent=30'];
