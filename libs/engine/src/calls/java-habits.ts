/**
 * Runs before each script, and gives it the few Java classes and methods that scripts written for Flowable and Camunda
 * lean on. A variable keeps its name. Printing goes nowhere.
 */
export const JAVA_HABITS = `{
  const hidden = (target, members) => {
    for (const [name, value] of Object.entries(members))
      if (!Object.hasOwn(target, name)) Object.defineProperty(target, name, { value, writable: true, configurable: true });
    return target;
  };
  hidden(Array.prototype, {
    size() { return this.length; },
    isEmpty() { return this.length === 0; },
    get(index) { return this[index]; },
    contains(item) { return this.includes(item); },
    add(...args) { args.length > 1 ? this.splice(args[0], 0, args[1]) : this.push(args[0]); return true; },
    addAll(items) { this.push(...items); return true; },
  });
  hidden(String.prototype, {
    equals(other) { return String(this) === other; },
    equalsIgnoreCase(other) { return this.toLowerCase() === String(other).toLowerCase(); },
    isEmpty() { return this.length === 0; },
    contains(part) { return this.includes(part); },
  });
  class BpmnError extends Error {
    constructor(code, message) { super(message); this.code = String(code); }
  }
  class HashMap {
    put(key, value) { this[key] = value; }
    get(key) { return Object.hasOwn(this, key) ? this[key] : null; }
    containsKey(key) { return Object.hasOwn(this, key); }
    size() { return Object.keys(this).length; }
  }
  function ArrayList(items) { return Array.isArray(items) ? [...items] : []; }
  const print = () => {};
  const out = { print, println: print };
  const engine = { engine: { delegate: { BpmnError } } };
  const packages = {
    org: { flowable: engine, activiti: engine, camunda: { bpm: engine }, operaton: { bpm: engine } },
    java: {
      lang: { System: { out, err: out, currentTimeMillis: Date.now }, RuntimeException: Error, IllegalStateException: Error },
      util: { ArrayList, HashMap, LinkedHashMap: HashMap, Date, Arrays: { asList: (...items) => items.flat() } },
    },
  };
  const type = (name) => {
    const found = name.split('.').reduce((holder, part) => holder?.[part], packages);
    if (!found) throw new Error('Scripts have no Java class ' + name + '.');
    return found;
  };
  const console = { log: print, info: print, warn: print, error: print };
  hidden(globalThis, { ...packages, Packages: packages, Java: { type, from: ArrayList }, BpmnError, print, console });
  if (globalThis.task?.getTaskDefinitionKey) {
    hidden(task, { execution, getExecution: () => execution });
    for (const method of Object.keys(task)) {
      const [, first, rest] = /^set(?!Variable|Transient)(.)(.*)/.exec(method) ?? [];
      if (!first) continue;
      const get = () => task['get' + first + rest]();
      Object.defineProperty(task, first.toLowerCase() + rest, { get, set: (value) => task[method](value) });
    }
  }
}`;
