import { Random } from '../driving/random.js';
import { Scenario } from '../driving/scenario.js';
import { Drawing, type Block, type Sheet } from './drawing.js';

const NAMESPACES = `xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"
  xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" targetNamespace="urn:oracle"`;

interface Place extends Sheet {
  depth: number;
  /** Whether several tokens may be here at once. Their timers would look alike, so only tasks are put here. */
  shared: boolean;
}

/** A well-nested process of tasks, gateways, scopes, loops, calls and events. It counts its service tasks in `n`. */
export function randomScenario(seed: number): Scenario {
  const random = new Random(`model ${seed}`);
  const content = new Builder(random).file(`random${seed}`);
  const inputs = { a: random.oneIn(2), b: random.oneIn(2), c: random.oneIn(2) };
  return new Scenario(`random ${seed}`, { name: `random${seed}.bpmn20.xml`, content }, [], [inputs]);
}

class Builder extends Drawing {
  private readonly roots: string[] = [];

  constructor(private readonly random: Random) {
    super();
  }

  file(key: string): string {
    const place: Place = { depth: 3, shared: false, parts: [] };
    const zero = this.node(
      place,
      'serviceTask',
      'flowable:expression="${0}" flowable:resultVariableName="n"',
    );
    const start = this.node(place, 'startEvent');
    this.chain(
      place,
      start,
      zero,
      this.block(place),
      this.block(place),
      this.task(place),
      this.node(place, 'endEvent'),
    );
    if (this.random.oneIn(4)) this.eventSubProcess(place);
    const process = `<process id="${key}" isExecutable="true">\n${place.parts.join('\n')}\n</process>`;
    return `<definitions ${NAMESPACES}>\n${process}\n${this.roots.join('\n')}\n</definitions>`;
  }

  private block(outer: Place): Block {
    const place = { ...outer, depth: outer.depth - 1 };
    const leaves = [() => this.task(place), () => this.task(place), () => this.count(place)];
    const nested = [
      () => this.chain(place, this.block(place), this.block(place)),
      () => this.gateways(place, this.random.pick(['exclusive', 'parallel', 'inclusive'])),
      () => this.gateways(place, this.random.pick(['exclusive', 'parallel', 'inclusive'])),
      () => this.subProcess(place),
      () => this.multiInstance(place),
      () => this.call(place),
      () => this.abandoned(place),
      () => this.loop(place),
    ];
    const events = [
      () => this.node(place, 'intermediateCatchEvent', '', this.trigger()),
      () => this.race(place),
      () => this.withBoundary(place),
      () => this.withBoundary(place),
    ];
    return this.random.pick(
      outer.depth === 0 ? leaves : [...leaves.slice(1), ...nested, ...(place.shared ? [] : events)],
    )();
  }

  private task(place: Place, inside = ''): Block {
    const name = place.shared || inside ? 'name="copy ${loopCounter}"' : '';
    return this.node(place, 'userTask', `${name} ${this.async(place)}`, inside);
  }

  private count(place: Place): Block {
    const counts = 'flowable:expression="${n + 1}" flowable:resultVariableName="n"';
    return this.node(place, 'serviceTask', `${counts} ${this.async(place)}`);
  }

  private gateways(place: Place, kind: string): Block {
    const otherwise = kind === 'parallel' ? undefined : this.id('otherwise');
    const [split] = this.node(place, `${kind}Gateway`, otherwise ? `default="${otherwise}"` : '');
    const [join] = this.node(place, `${kind}Gateway`);
    for (let branch = 1 + this.random.below(2); branch >= 0; branch--) {
      const [entry, exit] = this.block(place);
      const test = otherwise && branch > 0 ? this.random.pick(['a', 'b', 'c', '!a', 'a || b']) : undefined;
      this.flow(place, split, entry, test, branch === 0 ? otherwise : undefined);
      this.flow(place, exit, join);
    }
    return [split, join];
  }

  private loop(place: Place): Block {
    if (place.shared) return this.task(place);
    const merge = this.node(place, 'exclusiveGateway');
    const [, again] = this.chain(
      place,
      merge,
      this.block(place),
      this.count(place),
      this.node(place, 'exclusiveGateway'),
    );
    const [done] = this.node(place, 'exclusiveGateway');
    this.flow(place, again, merge[0], 'n lt 3');
    this.flow(place, again, done, 'n ge 3');
    return [merge[0], done];
  }

  private subProcess(place: Place, { loop = '', hasBoundary = false } = {}): Block {
    const shared = place.shared || loop !== '';
    const inner: Place = { depth: place.depth, shared, parts: [] };
    this.chain(inner, this.node(inner, 'startEvent'), this.block(inner), this.node(inner, 'endEvent'));
    // Flowable hangs in a sub-process that has both a boundary event and an event sub-process.
    if (!shared && !hasBoundary && this.random.oneIn(3)) this.eventSubProcess(inner);
    return this.node(place, 'subProcess', this.async(place), loop + inner.parts.join('\n'));
  }

  private multiInstance(place: Place): Block {
    if (place.shared) return this.task(place);
    const until = this.random.oneIn(3)
      ? '<completionCondition>${nrOfCompletedInstances == 2}</completionCondition>'
      : '';
    const loop = `<multiInstanceLoopCharacteristics isSequential="${String(this.random.oneIn(2))}">
      <loopCardinality>${this.random.below(4)}</loopCardinality>${until}</multiInstanceLoopCharacteristics>`;
    return this.random.oneIn(2) ? this.task(place, loop) : this.subProcess(place, { loop });
  }

  private call(place: Place): Block {
    if (place.shared) return this.count(place);
    const [key, called]: [string, Place] = [this.id('called'), { ...place, parts: [] }];
    this.chain(called, this.node(called, 'startEvent'), this.block(called), this.node(called, 'endEvent'));
    this.roots.push(`<process id="${key}" isExecutable="true">\n${called.parts.join('\n')}\n</process>`);
    const passed = ['a', 'b', 'c', 'n'].map((name) => `<flowable:in source="${name}" target="${name}"/>`);
    const mapping = `<extensionElements>${passed.join('')}<flowable:out source="n" target="${key}"/></extensionElements>`;
    return this.node(place, 'callActivity', `calledElement="${key}"`, mapping);
  }

  /** A sub-process in which one of two branches ends both, by terminating or by throwing to its boundary. */
  private abandoned(place: Place): Block {
    const kind = this.random.pick(['terminate', 'error', 'escalation']);
    const code = this.id(kind);
    if (kind !== 'terminate') this.roots.push(`<${kind} id="${code}" name="${code}" ${kind}Code="${code}"/>`);
    const event = `<${kind}EventDefinition ${kind === 'terminate' ? '' : `${kind}Ref="${code}"`}/>`;
    const inner: Place = { ...place, parts: [] };
    const fork = this.chain(inner, this.node(inner, 'startEvent'), this.node(inner, 'parallelGateway'));
    this.chain(inner, fork, this.block(inner), this.node(inner, 'endEvent'));
    this.chain(inner, fork, this.task(inner), this.node(inner, 'endEvent', '', event));
    const scope = this.node(place, 'subProcess', '', inner.parts.join('\n'));
    return kind === 'terminate' ? scope : this.interrupt(place, scope, event);
  }

  private race(place: Place): Block {
    const [gateway, merge] = [this.node(place, 'eventBasedGateway'), this.node(place, 'exclusiveGateway')];
    for (const trigger of [this.trigger(), this.trigger()]) {
      this.chain(
        place,
        gateway,
        this.node(place, 'intermediateCatchEvent', '', trigger),
        this.block(place),
        merge,
      );
    }
    return [gateway[0], merge[0]];
  }

  private withBoundary(place: Place): Block {
    const host = this.random.pick([
      () => this.task(place),
      () => this.subProcess(place, { hasBoundary: true }),
      () => this.multiInstance(place),
      () => this.call(place),
    ])();
    if (this.random.oneIn(2)) return this.interrupt(place, host, this.trigger());
    const event = this.node(
      place,
      'boundaryEvent',
      `attachedToRef="${host[0]}" cancelActivity="false"`,
      this.trigger(),
    );
    this.chain(place, event, this.node(place, 'userTask'), this.node(place, 'endEvent'));
    return host;
  }

  private interrupt(place: Place, host: Block, trigger: string): Block {
    const event = this.node(
      place,
      'boundaryEvent',
      `attachedToRef="${host[0]}" cancelActivity="true"`,
      trigger,
    );
    const merge = this.node(place, 'exclusiveGateway');
    this.chain(place, event, this.task(place), merge);
    return this.chain(place, host, merge);
  }

  private eventSubProcess(place: Place): void {
    const inner: Place = { ...place, parts: [] };
    const start = this.node(
      inner,
      'startEvent',
      `isInterrupting="${String(this.random.oneIn(2))}"`,
      this.trigger(),
    );
    this.chain(inner, start, this.node(inner, 'userTask'), this.node(inner, 'endEvent'));
    this.node(place, 'subProcess', 'triggeredByEvent="true"', inner.parts.join('\n'));
  }

  private trigger(): string {
    const kind = this.random.pick(['timer', 'message', 'signal']);
    if (kind === 'timer')
      return '<timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>';
    const name = this.id(kind);
    this.roots.push(`<${kind} id="${name}" name="${name}"/>`);
    return `<${kind}EventDefinition ${kind}Ref="${name}"/>`;
  }

  private async({ shared }: Place): string {
    return !shared && this.random.oneIn(4)
      ? `flowable:${this.random.pick(['async', 'asyncLeave'])}="true"`
      : '';
  }
}
