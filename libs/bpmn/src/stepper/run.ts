import { LIMITS } from '../limits.js';
import type { ProcessModel } from '../model.js';
import type { Change } from './effects.js';
import { Execution } from './execution.js';
import type { InstanceState, Token } from './state.js';

/** Time, identifiers and models come from outside, so the same inputs always give the same run. */
export interface RunContext {
  now: number;
  newId(): string;
  model(definitionId: string): ProcessModel;
}

export interface Operation {
  type: 'arrive' | 'activate' | 'complete' | 'leave' | 'fire' | 'fail' | 'notify';
  tokenId: number;
  name?: string;
  message?: string;
  jobId?: string;
}

export interface Snapshot {
  state: string;
  agenda: Operation[];
  changeCount: number;
}

/** One command's work on one root instance: its state, what is planned, and what has changed. */
export class Run {
  readonly changes: Change[] = [];
  agenda: Operation[] = [];
  private children = new Map<number | undefined, Set<number>>();
  private liveTokens = 0;

  /** Takes `state` over, and changes it in place. */
  constructor(
    public state: InstanceState,
    readonly context: RunContext,
  ) {
    this.index();
  }

  /** Undefined once the instance has ended. */
  get root(): Execution | undefined {
    const [id] = this.childrenOf(undefined);
    return id === undefined ? undefined : new Execution(this, id);
  }

  find(matches: (token: Token) => boolean | undefined): Execution[] {
    return Object.values(this.state.tokens)
      .filter(matches)
      .map(({ id }) => new Execution(this, id));
  }

  childrenOf(tokenId: number | undefined): ReadonlySet<number> {
    return this.children.get(tokenId) ?? new Set();
  }

  plan(type: Operation['type'], { id }: Execution, jobId?: string): void {
    this.agenda.push({ type, tokenId: id, jobId });
  }

  addToken(detail: Omit<Token, 'id' | 'phase'>): Execution {
    if (this.liveTokens >= LIMITS.liveTokens)
      throw new Error(`An instance may have ${LIMITS.liveTokens} tokens.`);
    const token: Token = { id: ++this.state.lastTokenId, phase: 'arriving', ...detail };
    this.state.tokens[token.id] = token;
    this.link(token);
    return new Execution(this, token.id);
  }

  removeToken({ token }: Execution): void {
    Reflect.deleteProperty(this.state.tokens, token.id);
    this.children.get(token.parentId)?.delete(token.id);
    this.liveTokens--;
  }

  snapshot(): Snapshot {
    return { state: JSON.stringify(this.state), agenda: [...this.agenda], changeCount: this.changes.length };
  }

  restore({ state, agenda, changeCount }: Snapshot): void {
    this.state = JSON.parse(state) as InstanceState;
    this.agenda = [...agenda];
    this.changes.length = changeCount;
    this.index();
  }

  private index(): void {
    this.children = new Map();
    this.liveTokens = 0;
    for (const token of Object.values(this.state.tokens)) this.link(token);
  }

  private link({ id, parentId }: Token): void {
    this.children.set(parentId, (this.children.get(parentId) ?? new Set<number>()).add(id));
    this.liveTokens++;
  }
}
