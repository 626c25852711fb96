/** A step is declared once, over a list. A single saga calls it with a list of one. */
export interface StepInput<Args = undefined> {
  correlationIds: string[];
  /** The step answers `cancelled`, instead of acting, if it finds that a cancel has been stored. */
  heedCancel: boolean;
  args: Args;
}

/** Whatever a step answers goes into Temporal's history, so it holds no names, accounts or free text. */
export type StepAnswer<Value = undefined> = { refused: string } | { cancelled: true } | { value?: Value };

/** An answer for each CorrelationID, in order. A refusal is an answer; only an outage throws. */
export type Step<Args = undefined, Value = undefined> = (
  input: StepInput<Args>,
) => Promise<StepAnswer<Value>[]>;

export type AnyStep = (input: StepInput<never>) => Promise<StepAnswer<unknown>[]>;

export type ArgsOf<S extends AnyStep> = Parameters<S>[0]['args'];

export type ValueOf<S extends AnyStep> = S extends Step<never, infer Value> ? Value : never;
